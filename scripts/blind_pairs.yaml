# The actions of the blind comparison. `takes` are captures that the stock models are not fitted to.
# `do` has our character do the same; the strip begins with the first action called `show`, or at `from` seconds.
# `seconds` is the strip's length; without it, each strip shows its whole action.
standing:
  takes: [rocketbox/f_idle_neutral_02, rocketbox/m_idle_neutral_02, rocketbox/f_idle_neutral_09, cmu/40/40_11, cmu/141/141_20,
          rocketbox/m_idle_breathe_03]
  do: [wait 30 seconds]
  from: 12
  seconds: 7
sitting on a chair:
  takes: [rocketbox/m_sit_chair_breathe_01, rocketbox/f_sit_chair_idle_look_around, rocketbox/m_sit_chair_idle_look_around]
  objects: {chair1: {type: chair, at: [0, 0]}}
  at: chair1
  do: [wait 30 seconds]
  from: 12
  seconds: 7
sitting at a table:
  takes: [rocketbox/f_sit_table_breathe_01, rocketbox/m_sit_table_idle_look_around, rocketbox/f_sit_table_idle_look_around]
  objects: {desk1: {type: desk, at: [0, 0]}, chair1: {type: chair, at: desk1}}
  at: chair1
  do: [wait 30 seconds]
  from: 12
  seconds: 4
walking:
  takes: [rocketbox/f_walk_neutral_02, rocketbox/m_walk_neutral_03, rocketbox/f_walk_stroll_01, rocketbox/m_walk_fast_01,
          accad/Male2_B3_Walk, rocketbox/m_walk_slow_02]
  do: [go to far]
  from: 3.5
  seconds: 1
running:
  takes: [rocketbox/f_run_neutral_02, rocketbox/m_run_neutral_01, accad/Male2_C3_Run, rocketbox/m_run_slow_02]
  do: [run to far]
  from: 3
  seconds: 0.6
setting off:
  takes: [rocketbox/m_walk_start, accad/Male2_B1_StandToWalk]
  do: [wait 4 seconds, go to far]
  show: walk
  seconds: 1.3
  align: start
stopping:
  takes: [rocketbox/f_walk_stop, accad/Male2_B2_WalkToStand]
  do: [go to near, wait 2 seconds]
  show: walk
  seconds: 1.5
  align: stop
turning round:
  takes: [rocketbox/f_turn_left_90, rocketbox/m_turn_right_120, rocketbox/m_turn_left_180, rocketbox/f_turn_right_90]
  do: [wait 4 seconds, look at aside]
  show: look-at
sitting down:
  takes: [rocketbox/f_sit_down_chair_02, rocketbox/m_sit_down_chair_left, rocketbox/m_sit_down_chair_01]
  objects: {chair1: {type: chair, at: [0, 2.5], facing: 180}}
  do: [sit on chair1, wait 2 seconds]
  show: sit-down
  seconds: 2
  align: sit
standing up:
  takes: [rocketbox/m_sit_stand_up_chair_01, rocketbox/f_sit_stand_up_chair_right, rocketbox/f_sit_stand_up_chair_01]
  objects: {chair1: {type: chair, at: [0, 0]}}
  at: chair1
  do: [wait 6 seconds, stand up, wait 2 seconds]
  show: stand-up
  seconds: 2
  align: sit
waving:
  takes: [rocketbox/f_wave_01, rocketbox/m_wave_01, cmu/113/113_27]
  do: [wait 4 seconds, wave, wait 1 second]
  show: wave
listening:
  takes: [rocketbox/f_gestic_listen_neutral_02, rocketbox/m_gestic_listen_accept_05, rocketbox/f_gestic_listen_accept_04]
  do: [talk with other for 40 seconds]
  speaks: false
  seconds: 4
talking:
  takes: [rocketbox/m_gestic_presentation_left_01, cmu/18/18_08]
  do: [talk with other for 40 seconds]
  speaks: true
  seconds: 3
looking round:
  takes: [rocketbox/f_idle_look_around_01, rocketbox/m_idle_look_around_02, rocketbox/f_idle_look_around_03]
  do: [wait 4 seconds, look around, wait 1 second]
  show: look-around
thinking:
  takes: [rocketbox/m_gestic_thoughtful_01]
  do: [wait 4 seconds, think, wait 1 second]
  show: think
stretching:
  takes: [rocketbox/m_idle_stretch_arms_01]
  do: [wait 4 seconds, stretch, wait 1 second]
  show: stretch
picking up:
  takes: [cmu/111/111_18, cmu/26/26_09]
  objects: {book1: {type: book, at: [0, 0.7]}}
  do: [wait 2 seconds, take book1, wait 2 seconds]
  show: grab-one-hand
  seconds: 3
  align: stoop
