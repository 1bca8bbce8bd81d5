"""The built-ins of the first release. They outrank a user's definition of the same spelling, and later ones do not."""

_NAMES = """
aimed along arm_of arrival at_height at_side_of attach balancing bearing before_door beneath beside between body_point
bring carried carried_along carried_by chance chest_of clipAnimation clip_animation clip_between close_fingers
cruising cycle_speed departure directing distance door_plate doors_on end_of facing_at facing_door facing_from faster
first_door fixed follow_path free_hand free_spot gathering_path grip_fingers grip_rotation hand_for hand_holding
handle_position hands_above heading heading_of herd_shift here hold hold_out in_line_with is_held is_stepping lasting
leg_length leg_speed legs location_of look_at lower_onto lying mask max me min mirror move_handle_to off_from one_of
onwards open_heading own_foot own_offset own_point own_rotation pace par path_length place_in_herd point point_on
pointing position_after position_of pushed reach reach_for_offered release release_handle release_weight repeat
resting_rotation room_for rotate_handle_to rotate_to rotate_towards rotation rotation_after rotation_of route route_to
seat_dangle seat_feet seat_handhold seat_hips seat_way_in seat_way_out seconds_of seq shift_weight sidle sight_of
simulate slide_by slide_handle_by somewhere_in somewhere_near stand_at stand_of stand_to_reach stand_with still_to_go
straight_on surface_under swing_open tempo touch_point towards trail_of turn_in_herd using veering_from wait warped
whole withdraw
"""
RESERVED = frozenset(_NAMES.split())
