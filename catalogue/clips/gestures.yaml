# Keys are in seconds. A channel needs a key only where it changes course.
format: 1
clips:
  sitting_down:
    about: The trunk leans out over the feet while the hips go back, and comes upright once they land.
    markers: {sit-begins: 0.46, sit-ends: 1.05}
    keys:
      0: {hips: [0, 0, 0], spine: [0, 0, 0], chest: [1, 0, 0], upperChest: [1, 0, 0], neck: [1, 0, 0], head: [-1, 0, 0]}
      0.78: {hips: [22, 0, 0], spine: [12, 0, 0], chest: [8, 0, 0], upperChest: [4, 0, 0], neck: [-6, 0, 0], head: [-10, 0, 0]}
      1.3: {hips: [8, 0, 0]}
      1.89: {hips: [-9, 0, 0], spine: [11, 0, 0], chest: [4, 0, 0], upperChest: [2, 0, 0], neck: [0, 0, 0], head: [-5, 0, 0]}

  standing_up:
    about: The trunk swings forwards, and is furthest over as the hips are half way up.
    markers: {rise-begins: 0.78, rise-ends: 1.27}
    keys:
      0: {hips: [-9, 0, 0], spine: [11, 0, 0], chest: [4, 0, 0], upperChest: [2, 0, 0], neck: [0, 0, 0], head: [-5, 0, 0]}
      0.46: {hips: [6, 0, 0]}
      0.88: {hips: [19, 0, 0], spine: [11, 0, 0], chest: [7, 0, 0], upperChest: [3, 0, 0], neck: [-10, 0, 0], head: [-15, 0, 0]}
      1.52: {hips: [0, 0, 0], spine: [0, 0, 0], chest: [1, 0, 0], upperChest: [1, 0, 0], neck: [1, 0, 0], head: [-1, 0, 0]}

  goodbye:
    about: A wave, from a hanging arm and back to it.
    handed: true
    keys:
      0:
        &hanging
        rightShoulder: [0, 0, 7]
        rightUpperArm: [3, 8, 74]
        rightLowerArm: [6, 16, 0]
        rightHand: [4, 0, 4]
        rightFingers: [16, 25, 12]
        rightThumbMetacarpal: [18, -12, 0]
        happy: 0
      0.32: {rightUpperArm: [-22, -4, 66], rightLowerArm: [20, 82, 0]}
      0.68:
        &raised
        rightShoulder: [0, 0, 0]
        rightUpperArm: [-46, -34, 52]
        rightLowerArm: [38, 108, 0]
        rightHand: [30, -8, -8]
        rightFingers: [2, 6, 4]
        rightThumbMetacarpal: [4, 2, 0]
        happy: 0.7
      0.92: &inward {rightUpperArm: [-46, -16, 54], rightLowerArm: [38, 118, 0], rightHand: [36, 14, -8]}
      1.16: *raised
      1.4: *inward
      1.64: *raised
      2.05: {rightUpperArm: [-18, -2, 68], rightLowerArm: [20, 72, 0]}
      2.55: *hanging

  silent: {pose: {aa: 0, oh: 0}}
  smiling: {pose: {happy: 0.7}}
  straight_face: {pose: {happy: 0}, duration: 0.6}

  talking:
    keys:
      0: {aa: 0, oh: 0, head: [-4, 0, 0]}
      0.15: {aa: 0.6}
      0.3: {aa: 0.1, oh: 0}
      0.45: {oh: 0.7, head: [0, 2, 0]}
      0.62: {aa: 0.1, oh: 0}
      0.76: {aa: 0.8}
      0.92: {aa: 0.15, head: [-6, -1, 1]}
      1.05: {aa: 0.5}
      1.25: {aa: 0, oh: 0}
      1.6: {aa: 0, oh: 0, head: [-3, -3, 0]}
      1.74: {oh: 0.6}
      1.9: {aa: 0.1, oh: 0}
      2.04: {aa: 0.7, head: [1, 0, -1]}
      2.2: {aa: 0.1}
      2.35: {aa: 0.55}
      2.5: {aa: 0.05, oh: 0, head: [-5, 2, 0]}
      2.66: {oh: 0.5}
      2.85: {aa: 0.4, oh: 0}
      3.1: {aa: 0, head: [-4, 0, 0]}

  nodding:
    keys:
      0: {head: [-4, 0, 0]}
      0.7: {head: [-4, 0, 0]}
      0.95: {head: [3, 0, 0]}
      1.2: {head: [-5, 0, 0]}
      1.45: {head: [1, 0, 0]}
      1.9: {head: [-4, 0, 0]}

  signing_off:
    about: A last word and a smile.
    keys:
      0: {aa: 0, happy: 0, neck: [0, 0, 0], head: [-4, 0, 0]}
      0.2: {aa: 0.6}
      0.35: {aa: 0.1, happy: 0.7, head: [3, 0, 0]}
      0.5: {aa: 0.5}
      0.75: {aa: 0, happy: 0.6}
      1.2: {happy: 0, neck: [0, 0, 0], head: [-3, 0, 0]}

  noticing:
    keys: {0: {surprised: 0}, 0.25: {surprised: 0.45}, 0.8: {surprised: 0}}

  sipping:
    keys:
      0: {head: [-3, 0, 0], oh: 0}
      0.3: {oh: 0.3}
      0.7: {head: [-12, 0, 0]}
      1.1: {head: [-13, 0, 0], oh: 0.3}
      1.45: {head: [-3, 0, 0], oh: 0}

  stretching:
    keys:
      0: {chest: [4, 0, 0], upperChest: [2, 0, 0], head: [-5, 0, 0], aa: 0, blink: 0}
      1.0: {aa: 0, blink: 0}
      1.9: {chest: [-7, 0, 0], upperChest: [-6, 0, 0], head: [-10, 0, 0], aa: 0.8, blink: 0.9}
      2.6: {chest: [-7, 0, 0], upperChest: [-6, 0, 0], aa: 0.5, blink: 0.9}
      3.5: {chest: [4, 0, 0], upperChest: [2, 0, 0], head: [-5, 0, 0], aa: 0, blink: 0}
