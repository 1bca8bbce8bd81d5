# On four legs +x tips the nose down, and on the tail raises it. A posture may ask for more than a body can do: it is
# fitted until the rump rests and the forelegs reach. A paw's shift is from under its own hip or shoulder.
format: 1
clips:
  four_stand:
    duration: 0.8
    pose: {hips: [0, 0, 0], hips.shift: [0, 0, 0], spine: [0, 0, 0], chest: [0, 0, 0], neck: [0, 0, 0], upperNeck: [0, 0, 0],
           head: [0, 0, 0], head.shift: [0, 0, 0], bothFrontFoot.shift: [0, 0, 0], bothHindFoot.shift: [0, 0, 0],
           tail1: [0, 0, 0], tail2: [0, 0, 0], tail3: [0, 0, 0], tail4: [0, 0, 0], tail5: [0, 0, 0]}

  four_sit:
    base: four_stand
    duration: 1.1
    pose: {hips: [-58, 0, 0], hips.shift: [0, -0.74, 0.02], spine: [10, 0, 0], chest: [8, 0, 0], neck: [18, 0, 0],
           head: [16, 0, 0], bothHindFoot.shift: [-0.04, 0, 0.27], tail1: [45, 0, 0]}

  four_lie:
    base: four_stand
    duration: 1.3
    pose: {hips: [-4, 0, 0], hips.shift: [0, -0.72, -0.05], neck: [-4, 0, 0], head: [6, 0, 0],
           bothHindFoot.shift: [-0.07, 0, 0.3], bothFrontFoot.shift: [0, 0, 0.5]}

  head_down: {about: "With the muzzle at the ground, to graze.", duration: 1.2, pose: {head.shift: [0, -1, 0]}}
  nose_low: {about: On a scent., duration: 0.6, pose: {head.shift: [0, -0.8, 0]}}
  head_up: {duration: 0.7, pose: {head.shift: [0, 0, 0]}}

  sniffing:
    loop: true
    keys:
      0: {neck: [0, 0, 0], head: [0, 0, 0]}
      0.3: {neck: [0, 9, 0], head: [-5, 6, 0]}
      0.45: {head: [1, 6, 0]}
      0.6: {neck: [0, 5, 0], head: [-5, 2, 0]}
      0.95: {neck: [0, -9, 0], head: [1, -6, 0]}
      1.1: {head: [-5, -6, 0]}
      1.4: {neck: [0, 0, 0], head: [0, 0, 0]}

  wagging:
    loop: true
    blend: 0.25
    keys:
      0: {tail1: [48, 22, 0], tail2: [4, 6, 0], tail3: [0, -4, 0], tail4: [0, -10, 0], tail5: [0, -12, 0]}
      0.09: {tail1: [48, 0, 0], tail2: [4, 12, 0], tail3: [0, 12, 0], tail4: [0, 6, 0], tail5: [0, 0, 0]}
      0.18: {tail1: [48, -22, 0], tail2: [4, -6, 0], tail3: [0, 4, 0], tail4: [0, 10, 0], tail5: [0, 12, 0]}
      0.27: {tail1: [48, 0, 0], tail2: [4, -12, 0], tail3: [0, -12, 0], tail4: [0, -6, 0], tail5: [0, 0, 0]}
      0.36: {tail1: [48, 22, 0], tail2: [4, 6, 0], tail3: [0, -4, 0], tail4: [0, -10, 0], tail5: [0, -12, 0]}

  tail_at_rest:
    duration: 0.5
    pose: {tail1: [0, 0, 0], tail2: [0, 0, 0], tail3: [0, 0, 0], tail4: [0, 0, 0], tail5: [0, 0, 0]}
