# Degrees about x, y, z from the T-pose. On the right side, +z lowers an arm and curls a finger, +y bends an elbow,
# and -x swings a hanging arm forwards. On the trunk, +x bends forwards.
format: 1
clips:
  stand:
    about: At ease. Whatever nothing has driven yet is in this pose.
    duration: 0.5
    pose:
      hips: [0, 0, 0]
      spine: [0, 0, 0]
      chest: [1, 0, 0]
      upperChest: [1, 0, 0]
      neck: [1, 0, 0]
      head: [-1, 0, 0]
      bothShoulder: [0, 0, 7]
      bothUpperArm: [3, 8, 74]
      bothLowerArm: [6, 16, 0]
      bothHand: [4, 0, 4]
      bothIndex: [10, 18, 10]
      bothMiddle: [15, 24, 12]
      bothRing: [19, 28, 13]
      bothLittle: [23, 30, 14]
      bothThumbMetacarpal: [18, -12, 0]
      bothThumbProximal: [0, -8, 0]
      bothThumbDistal: [0, -10, 0]

  at_ease: {about: "The same, with the hips back over the feet.", base: stand, duration: 0.6, pose: {hips.shift: [0, 0, 0]}}

  on_its_feet:
    about: The same, with the legs straight.
    base: at_ease
    duration: 1.3
    pose: {bothUpperLeg: [0, 0, 0], bothLowerLeg: [0, 0, 0], bothFoot: [0, 0, 0]}

  arms_out:
    about: For balance.
    duration: 0.7
    pose: {bothShoulder: [0, 0, 3], bothUpperArm: [0, 14, 42], bothLowerArm: [6, 28, 0], bothHand: [4, 0, -6]}

  sitting:
    duration: 0.6
    pose: {hips: [-3, 0, 0], spine: [5, 0, 0], chest: [4, 0, 0], upperChest: [2, 0, 0], neck: [0, 0, 0], head: [-5, 0, 0]}

  leaning_in:
    about: Over a desk.
    duration: 0.8
    pose: {hips: [2, 0, 0], spine: [6, 0, 0], chest: [5, 0, 0], upperChest: [3, 0, 0], neck: [0, 0, 0], head: [-6, 0, 0]}

  pushing:
    about: Leaning into a cart.
    duration: 0.8
    pose: {spine: [8, 0, 0], chest: [5, 0, 0], upperChest: [2, 0, 0], neck: [-4, 0, 0], head: [-6, 0, 0]}

  head_to_phone:
    handed: true
    pose: {neck: [0, 0, 3], head: [-4, 0, 4]}
