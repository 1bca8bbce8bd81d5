# A style's values multiply a character's own traits, and its posture is added to whatever the character does.
format: 1
styles:
  tired:
    about: Slow and slumped, with short steps and heavy eyelids.
    posture: slumped
    values: {tempo: 0.8, pace: 0.76, stride: 0.93, swing: 0.55, breathing: 1.6, restlessness: 0.8, blinking: 1.6}
  brisk:
    about: Quick and upright, with a strong swing of the arms.
    posture: upright
    values: {tempo: 1.15, pace: 1.15, stride: 1.0, swing: 1.3, restlessness: 1.2}
  relaxed:
    about: Unhurried and loose, leaning back a little.
    posture: easy
    values: {tempo: 0.9, pace: 0.88, stride: 1.03, swing: 1.1, breathing: 1.2, restlessness: 1.3}
clips:
  slumped:
    pose:
      spine: [3, 0, 0]
      chest: [5, 0, 0]
      upperChest: [5, 0, 0]
      neck: [6, 0, 0]
      head: [-6, 0, 0]
      bothShoulder: [0, 7, 3]
      bothUpperArm: [-10, 0, -3]
  upright:
    pose: {chest: [-2, 0, 0], upperChest: [-2, 0, 0], neck: [1, 0, 0], bothShoulder: [0, -4, 0], bothLowerArm: [0, 10, 0]}
  easy:
    pose: {spine: [-3, 0, 0], upperChest: [2, 0, 0], neck: [2, 0, 0], head: [-3, 0, 3], bothShoulder: [0, 0, 2]}
