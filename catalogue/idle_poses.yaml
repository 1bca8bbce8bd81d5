# Written by hand: the idle poses that the corpus lacks. The rest are fitted, in learnt/idle_*.fit.json.
# Degrees, and metres on a 1.75 m figure: x is to its left, y up, z ahead. Both arms are given as if they were the left.
format: 1
idle_poses:
  # Standing legs, with the weight on the left.
  hip_out:
    part: legs
    posture: standing
    share: 0.3
    seconds: 8
    suits: {feminine: 0.3, age: -0.4, energy: -0.4, queue: 0.4, limp: 2}
    left_foot: [0.075, -0.02, 9]
    right_foot: [-0.15, 0.07, -22]
    shift: [0.05, 0]
    hips: [0, -3, 6]
    spine: [0, 2, -5]
    chest: [0, 1, -4]
    head: [0, 0, 2]
  foot_forward:
    part: legs
    posture: standing
    share: 0.25
    seconds: 8
    suits: {company: 0.3, drunk: -1}
    left_foot: [0.075, -0.05, 17]
    right_foot: [-0.11, 0.12, -14]
    shift: [0.04, -0.02]
    hips: [-1, 5, 4.5]
    spine: [0, -2, -3.5]
    chest: [1, -2, -3]
    head: [0, 0, 1.5]
  heel_raised:
    part: legs
    posture: standing
    share: 0.14
    seconds: 6
    suits: {feminine: 0.5, age: -1, girth: -0.7, drunk: -3}
    left_foot: [0.06, 0.01, 8]
    right_foot: [-0.12, -0.09, -16]
    heels: [0, 20]
    shift: [0.045, 0.01]
    hips: [1, -4, 6]
    spine: [0, 2, -5]
    chest: [0, 2, -4]
    head: [0, 0, 2]

  # Seated legs, from midway between the hip joints. The left leg is the one that crosses.
  legs_crossed:
    part: legs
    posture: sitting
    share: 0.3
    seconds: 18
    suits: {feminine: 0.8, girth: -1, company: 0.3, drunk: -1, table: -0.5, working: -0.5}
    crossed: knee
    left_foot: [-0.13, 0.19, -16]  # from its own knee
    right_foot: [-0.02, 0.43, -4]
    heels: [8, 0]
    knees: [0, -4]
  ankles_crossed:
    part: legs
    posture: sitting
    share: 0.25
    seconds: 20
    suits: {feminine: 0.3, energy: -0.4}
    crossed: ankle
    left_foot: [-0.075, 0.6, -14]
    right_foot: [0.035, 0.48, 8]
    heels: [-14, 0]
    knees: [5, 5]
  legs_stretched:
    part: legs
    posture: sitting
    share: 0.22
    seconds: 18
    suits: {energy: -0.8, tension: -1.5, feminine: -0.3}
    left_foot: [0.14, 0.65, 20]
    right_foot: [-0.17, 0.56, -22]
    heels: [-18, 0]
    knees: [6, 6]
  one_leg_out:
    part: legs
    posture: sitting
    share: 0.22
    seconds: 18
    suits: {feminine: -0.4}
    left_foot: [0.15, 0.6, 18]
    right_foot: [-0.17, 0.28, -14]
    heels: [0, 16]
    knees: [5, 4]
  feet_tucked:
    part: legs
    posture: sitting
    share: 0.28
    seconds: 18
    suits: {tension: 1, table: 0.4, age: -0.4}
    left_foot: [0.12, 0.25, 6]
    right_foot: [-0.1, 0.12, -8]
    heels: [20, 40]
    knees: [0, 0]
  one_foot_under:
    part: legs
    posture: sitting
    share: 0.25
    seconds: 18
    suits: {table: 0.5, age: -0.5, girth: -0.5}
    left_foot: [0.17, 0.4, 16]
    right_foot: [-0.12, 0.14, -10]
    heels: [0, 38]
    knees: [4, 2]
  knees_apart:
    part: legs
    posture: sitting
    share: 0.3
    seconds: 18
    suits: {feminine: -1.2, girth: 0.5, tension: -1, drunk: 1, table: 0.4}
    left_foot: [0.29, 0.44, 24]
    right_foot: [-0.22, 0.3, -20]
    knees: [7, 6]
  feet_to_one_side:
    about: With the knees together.
    part: legs
    posture: sitting
    share: 0.2
    seconds: 18
    suits: {feminine: 1, girth: -0.5, table: 0.4}
    left_foot: [0.17, 0.36, 8]
    right_foot: [0.03, 0.27, 4]
    heels: [0, 14]
    knees: [-6, 2]

  # A sitter's trunk, from how it stands.
  sitting_up:
    part: trunk
    posture: sitting
    share: 0.1
    seconds: 14
    suits: {tension: 1.5, energy: 1, feminine: 0.3, working: -0.5}
    hips: [-5, 0, 0]
    spine: [5, 2, 1.5]
    chest: [4, 2, 1]
    head: [0, 0, -3]
  slouched:
    part: trunk
    posture: sitting
    share: 0.13
    seconds: 20
    suits: {energy: -1.2, tension: -1.5, mood: -0.4, table: -0.5, working: -5}
    back: backrest
    shift: [0, 0.09]
    hips: [-38, 0, 0]
    spine: [13, 0, 2]
    chest: [14, 0, 2]
    neck: [4, 0, 0]
  leaning_aside:
    part: trunk
    posture: sitting
    share: 0.16
    seconds: 14
    suits: {energy: -0.5, drunk: 1, working: -1}
    hips: [-10, 3, -2]
    spine: [11, 3, -5]
    chest: [8, 3, -4]
    head: [0, 0, 5]
  over_the_knees:
    part: trunk
    posture: sitting
    share: 0.14
    seconds: 18
    suits: {table: 0.3, company: 0.5, alone: -0.4, girth: -0.8, working: -1.5}
    hips: [3, 0, 0]
    spine: [14, -2, -1]
    chest: [12, -2, -2]
  on_one_elbow:
    about: The weight is on the forearm that has nothing to do.
    part: trunk
    posture: sitting
    share: 0.012
    seconds: 5
    suits: {working: 3, table: 1}
    hips: [0, -3, -2.5]
    spine: [9, -3, -8]
    chest: [8, -4, -5]
    head: [0, 0, 4]
  hunched:
    part: trunk
    posture: sitting
    share: 0.006
    seconds: 5
    suits: {working: 3, table: 0.5, tension: 0.6, energy: -0.4}
    hips: [4, 3, -1]
    spine: [14, 3, -3]
    chest: [14, 4, -3]
    head: [0, 0, -5]
  at_arms_length:
    about: Sitting back from the work, and off to one side.
    part: trunk
    posture: sitting
    share: 0.006
    seconds: 5
    suits: {working: 3.5, table: 0.7, age: 0.4}
    hips: [-7, 6, -2]
    spine: [7, 5, -6]
    chest: [6, 4, -3]
    head: [0, 0, -4]

  # Arms. A pose with both is taken and left by both.
  arms_folded:
    part: arms
    share: 0.13
    seconds: 17
    suits: {anger: 2, tension: 0.6, queue: 1, alone: -0.8, mood: -0.3, table: -0.3, drunk: -3}
    left: {rests_on: trunk, at: [-0.1, 0.29, 0.1], fingers: [-0.85, 0.15, -0.5], palm: [0.5, 0, -0.85], elbow: [0.45, -0.85, 0.3], curl: 1.6, shoulder: [14, 0]}
    right: {rests_on: trunk, at: [-0.13, 0.355, 0.1], gap: 1.3, fingers: [-0.85, 0.25, -0.4], palm: [0.45, 0, -0.9], elbow: [0.45, -0.85, 0.3], curl: 1.1, shoulder: [14, 0]}
  hands_on_hips:
    part: arms
    posture: standing
    share: 0.04
    seconds: 7
    suits: {anger: 2.8, tension: -3, energy: 0.3}
    left: &on_hip {rests_on: trunk, at: [0.16, 0.11, 0.035], gap: 0.5, fingers: [-0.3, -0.55, 0.75], palm: [-0.9, -0.1, -0.4], elbow: [0.85, 0, -0.5], curl: 0.8, shoulder: [-3, 3]}
    right: *on_hip
  hand_on_hip:
    part: arms
    posture: standing
    share: 0.06
    seconds: 7
    suits: {feminine: 0.4, company: 0.3, tension: -3}
    left: *on_hip
  hands_behind_back:
    part: arms
    posture: standing
    share: 0.04
    seconds: 12
    suits: {age: 1.5, feminine: -0.3, girth: -0.5, queue: 0.5, drunk: -3}
    left: {rests_on: trunk, at: [0.015, 0.01, -0.12], fingers: [-0.65, -0.75, 0], palm: [0, 0, -1], elbow: [0.6, 0, -0.8], curl: 1.4, shoulder: [-12, 0]}
    right: {rests_on: trunk, at: [0.015, 0.0, -0.12], gap: 0.65, fingers: [-0.65, -0.75, 0], palm: [0, 0, -1], elbow: [0.6, 0, -0.8], curl: 1.5, shoulder: [-12, 0]}
  hands_clasped:
    part: arms
    posture: standing
    share: 0.08
    seconds: 11
    suits: {feminine: 0.3, tension: 1.4, age: 0.3, mood: -0.3, queue: 0.8, alone: -0.5, drunk: -3, anger: -2}
    left: {rests_on: trunk, at: [0.015, 0.0, 0.12], fingers: [-0.6, -0.8, 0.05], palm: [-0.1, 0, -1], elbow: [0.8, 0, -0.6], curl: 1.2, shoulder: [8, 0]}
    right: {rests_on: trunk, at: [0.02, 0.015, 0.12], gap: 0.7, fingers: [-0.65, -0.75, 0.05], palm: [-0.1, 0, -1], elbow: [0.8, 0, -0.6], curl: 1.3, shoulder: [8, 0]}
  hands_at_waist:
    part: arms
    posture: standing
    share: 0.05
    seconds: 7
    suits: {company: 0.7, tension: 2.2, feminine: 0.3, alone: -0.5, drunk: -3, anger: -2}
    left: &at_waist {rests_on: trunk, at: [0.012, 0.15, 0.12], gap: 0.2, fingers: [-0.92, -0.2, 0.3], palm: [-0.3, 0.15, -0.95], elbow: [0.6, -0.5, -0.6], curl: 1.6}
    right: &over_it {<<: *at_waist, at: [0.018, 0.14, 0.12], gap: 1, curl: 1.4}
  arm_across:
    about: One forearm across the belly.
    part: arms
    posture: standing
    share: 0.025
    seconds: 9
    suits: {feminine: 0.6, tension: 1, mood: -0.6}
    left: {rests_on: trunk, at: [-0.06, 0.21, 0.11], gap: 0.35, fingers: [-0.95, -0.1, -0.15], palm: [0.15, 0, -1], elbow: [0.6, -0.8, 0], curl: 1, shoulder: [9, 0]}
  thumb_in_pocket:
    part: arms
    posture: standing
    share: 0.07
    seconds: 14
    suits: {feminine: -0.4, age: -0.4, tension: -2, queue: 0.8}
    left: {rests_on: trunk, at: [0.125, -0.01, 0.075], fingers: [-0.3, -0.9, 0.3], palm: [-0.6, 0, -0.8], elbow: [0.55, 0, -0.85], curl: 1.5}
  hands_in_lap:
    part: arms
    posture: sitting
    share: 0.12
    seconds: 18
    suits: {feminine: 0.4, age: 0.4, tension: 0.4}
    left: {rests_on: thigh, at: [-0.055, -0.2, 0.08], fingers: [-0.75, -0.65, -0.1], palm: [0, 0.15, -1], elbow: [0.8, -0.4, -0.4], curl: 0.3}
    right: {rests_on: thigh, at: [-0.06, -0.2, 0.08], gap: 0.8, fingers: [-0.75, -0.65, -0.1], palm: [0, 0.15, -1], elbow: [0.8, -0.4, -0.4], curl: 0.5}
  hand_on_knee:
    part: arms
    posture: sitting
    share: 0.06
    seconds: 14
    suits: {age: 0.5, feminine: -0.3}
    left: {rests_on: thigh, at: [0, -0.35, 0.08], fingers: [-0.2, -1, 0], palm: [0, 0, -1], elbow: [0.7, -0.6, -0.3], curl: 0.3}
  arm_on_armrest:
    part: arms
    posture: sitting
    share: 0.5
    seconds: 20
    left: {rests_on: armrest, at: [0.3, 0, 0.3], fingers: [0, 0, 1], palm: [-0.15, -1, 0], elbow: [0.3, -0.9, -0.3], curl: 0.6}
  hand_on_the_edge:
    part: arms
    posture: sitting
    share: 0.05
    seconds: 9
    suits: {working: 1.2}
    left: {rests_on: table, at: [0.22, 0, 0.27], fingers: [-0.35, 0, 1], palm: [-0.3, -1, 0], elbow: [0.5, -0.8, -0.3], curl: 0.3}
  forearm_along_the_edge:
    part: arms
    posture: sitting
    share: 0.03
    seconds: 6
    suits: {working: 2}
    left: {rests_on: table, at: [-0.03, 0, 0.28], fingers: [-1, 0, 0.3], palm: [-0.1, -1, -0.2], elbow: [0.8, -0.6, 0], curl: 0.5, shoulder: [8, 2]}
  arm_out_on_table:
    part: arms
    posture: sitting
    share: 0.025
    seconds: 6
    suits: {working: 3, feminine: -0.3, tension: -1}
    left: {rests_on: table, at: [0.34, 0, 0.42], fingers: [0.05, 0, 1], palm: [-0.25, -1, 0], elbow: [0.5, -0.85, -0.1], curl: 0.3, shoulder: [6, 0]}
  elbows_on_table:
    part: arms
    posture: sitting
    share: 0.2
    seconds: 18
    suits: {company: 0.4}
    left: {rests_on: table, elbow_on: table, at: [-0.02, 0, 0.25], fingers: [-0.85, 0, 0.5], palm: [0, -1, 0], elbow: [0.6, -0.8, 0], curl: 0.1, shoulder: [8, 3]}
    right: {rests_on: table, elbow_on: table, at: [0, 0, 0.25], gap: 0.75, fingers: [-0.85, 0, 0.5], palm: [0, -1, 0], elbow: [0.6, -0.8, 0], curl: 0.4, shoulder: [8, 3]}
  chin_in_hand:
    part: arms
    posture: sitting
    share: 0.2
    seconds: 11
    suits: {energy: -0.7, mood: -0.5}
    left: {rests_on: head, elbow_on: table, at: [0.03, -0.14, 0.01], fingers: [-0.1, 0.9, -0.1], palm: [-0.6, 0, -0.8], elbow: [0.15, -0.8, 0.6], curl: 2.5, shoulder: [10, 0]}

  # Fidgets are arm poses that are held for a moment. `rub` is how far the hand strokes.
  rubbing_hands:
    part: fidget
    posture: standing
    share: 0.15
    seconds: 2.5
    suits: {tension: 2}
    left: {<<: *at_waist, gap: 0.7, rub: [0.008, 0.006, 0]}
    right: {<<: *over_it, gap: 1.5, rub: [0.012, -0.008, 0]}
  rubbing_thigh:
    part: fidget
    posture: sitting
    share: 0.2
    seconds: 2.2
    suits: {tension: 1.5}
    left: {rests_on: thigh, at: [0.01, -0.25, 0.08], fingers: [-0.2, -1, 0], palm: [0, 0, -1], elbow: [0.7, -0.5, -0.4], curl: 0.3, rub: [0, 0.022, 0]}
  scratching_chest:
    part: fidget
    share: 0.12
    seconds: 1.8
    left: {rests_on: trunk, at: [-0.03, 0.42, 0.1], fingers: [-0.75, 0.6, -0.1], palm: [0.1, 0, -1], elbow: [0.5, -0.85, 0], curl: 1.4, rub: [0.008, 0.008, 0]}
  scratching_hip:
    part: fidget
    posture: standing
    share: 0.12
    seconds: 1.6
    left: {rests_on: trunk, at: [0.17, -0.02, -0.02], fingers: [0, -1, 0.25], palm: [-1, 0, 0], elbow: [0.4, 0, -0.9], curl: 1.3, rub: [0, 0.012, 0]}
