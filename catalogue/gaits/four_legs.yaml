# Speed is v / √(g · h), the root of the Froude number, for a hip h above the ground; lengths are in h. An animal takes
# up a gait at its lowest speed. `footfalls` are the right hind's, left fore's and right fore's, after the left hind's.
# The rows at 0.59, 0.97 and 2.01 have the strides and footfalls that were measured on a Labrador.
format: 1
gaits:
  four_walk:
    about: Four even beats, with two or three paws always down.
    speeds:
      - {speed: 0.12, stride: 0.7, duty: 0.74, footfalls: [0.5, 0.24, 0.74], lift: 0.07, curves: &walk {
          hips.shift.y: {mean: -0.015, amplitudes: [0, 0.006], phases: [0, 150]},
          hips.x: {amplitudes: [0, 0.9], phases: [0, 120]},
          hips.z: {amplitudes: [1.5], phases: [-100]},
          spine.y: {amplitudes: [5], phases: [170]},
          neck.x: {mean: 9, amplitudes: [0, 2.5], phases: [0, 10]},
          head.x: {mean: -5},
          tail1.x: {mean: 6},
          tail1.y: {amplitudes: [9], phases: [60]}}}
      - {speed: 0.38, stride: 1.25, duty: 0.64, footfalls: [0.5, 0.21, 0.71], lift: 0.09, curves: *walk}
      - {speed: 0.59, stride: 1.56, duty: 0.55, footfalls: [0.49, 0.17, 0.67], lift: 0.1, curves: *walk}
      - {speed: 0.76, stride: 1.72, duty: 0.5, footfalls: [0.5, 0.15, 0.66], lift: 0.11, curves: *walk}

  four_trot:
    about: Diagonal pairs, with a moment in the air after each.
    speeds:
      - {speed: 0.78, stride: 1.66, duty: 0.45, footfalls: [0.5, 0.47, 0.97], lift: 0.14, curves: &trot {
          hips.shift.y: {mean: -0.025, amplitudes: [0, 0.028], phases: [0, 50]},
          hips.z: {amplitudes: [1.5], phases: [-70]},
          spine.y: {amplitudes: [3], phases: [170]},
          neck.x: {mean: 10, amplitudes: [0, 1.5], phases: [0, 200]},
          head.x: {mean: -6},
          tail1.x: {mean: 22},
          tail1.y: {amplitudes: [6], phases: [60]}}}
      - {speed: 0.97, stride: 1.81, duty: 0.39, footfalls: [0.5, 0.46, 0.98], lift: 0.16, curves: *trot}
      - {speed: 1.5, stride: 2.45, duty: 0.32, footfalls: [0.5, 0.48, 0.98], lift: 0.2, curves: *trot}

  four_pace:
    about: The legs of each side together, with a roll from one to the other.
    speeds:
      - {speed: 0.7, stride: 1.68, duty: 0.47, footfalls: [0.5, 0.04, 0.54], lift: 0.11, curves: &pace {
          hips.shift.y: {mean: -0.025, amplitudes: [0, 0.02], phases: [0, 40]},
          hips.z: {amplitudes: [4.5], phases: [100]},
          neck.x: {mean: 10},
          head.x: {mean: -6},
          tail1.x: {mean: 16},
          tail1.y: {amplitudes: [12], phases: [60]}}}
      - {speed: 1.3, stride: 2.3, duty: 0.35, footfalls: [0.5, 0.03, 0.53], lift: 0.15, curves: *pace}

  four_canter:
    about: Three beats, and then the air. It begins at a Froude number of 2.3.
    speeds:
      - {speed: 1.52, stride: 2.55, duty: 0.32, footfalls: [0.25, 0.27, 0.53], lift: 0.2, curves: &canter {
          hips.shift.y: {mean: -0.04, amplitudes: [0.05], phases: [35]},
          hips.x: {amplitudes: [6], phases: [130]},
          spine.x: {amplitudes: [9], phases: [40]},
          neck.x: {mean: 12, amplitudes: [6], phases: [150]},
          head.x: {mean: -9},
          tail1.x: {mean: 32}}}
      - {speed: 1.85, stride: 2.95, duty: 0.29, footfalls: [0.23, 0.27, 0.52], lift: 0.22, curves: *canter}

  four_gallop:
    about: A horse's, hind then fore on the same lead, with the legs gathered in the air.
    speeds:
      - {speed: 1.86, stride: 3.0, duty: 0.28, footfalls: [0.15, 0.36, 0.53], lift: 0.24, curves: &gallop {
          hips.shift.y: {mean: -0.05, amplitudes: [0.05], phases: [38]},
          hips.x: {amplitudes: [6], phases: [130]},
          spine.x: {amplitudes: [16], phases: [42]},
          neck.x: {mean: 20, amplitudes: [7], phases: [150]},
          head.x: {mean: -16},
          tail1.x: {mean: 45}}}
      - {speed: 3.5, stride: 4.4, duty: 0.2, footfalls: [0.12, 0.34, 0.5], lift: 0.3, curves: *gallop}

  four_rotary_gallop:
    about: A dog's or a cat's, which goes round the body, with the back as a spring.
    speeds:
      - {speed: 1.86, stride: 3.03, duty: 0.28, footfalls: [0.16, 0.58, 0.43], lift: 0.24, curves: &rotary {
          hips.shift.y: {mean: -0.05, amplitudes: [0.055], phases: [28]},
          hips.x: {amplitudes: [7], phases: [115]},
          spine.x: {mean: 4, amplitudes: [30], phases: [32]},
          neck.x: {mean: 20, amplitudes: [4], phases: [150]},
          head.x: {mean: -16},
          tail1.x: {mean: 35}}}
      - {speed: 2.01, stride: 3.21, duty: 0.26, footfalls: [0.16, 0.59, 0.44], lift: 0.25, curves: *rotary}
      - {speed: 3.5, stride: 4.5, duty: 0.19, footfalls: [0.12, 0.58, 0.46], lift: 0.3, curves: *rotary}

  four_prance:
    about: A happy walk, with high steps, and head and tail up.
    speeds:
      - {speed: 0.4, stride: 1.1, duty: 0.56, footfalls: [0.5, 0.32, 0.82], lift: 0.19, curves: &prance {
          hips.shift.y: {amplitudes: [0, 0.02], phases: [0, 70]},
          hips.z: {amplitudes: [3], phases: [-90]},
          spine.y: {amplitudes: [11], phases: [170]},
          neck.x: {mean: -8, amplitudes: [0, 3], phases: [0, 200]},
          head.x: {mean: 2},
          tail1.x: {mean: 60},
          tail1.y: {amplitudes: [0, 26], phases: [0, 60]}}}
      - {speed: 0.65, stride: 1.35, duty: 0.5, footfalls: [0.5, 0.38, 0.88], lift: 0.2, curves: *prance}

  tiger_walk:
    about: The forelegs are fitted to the tiger that Muhammad, Bhatti and others rotoscoped. Their hind table is incomplete.
    speeds:
      - {speed: 0.12, stride: 0.9, duty: 0.7, footfalls: [0.5, 0.24, 0.74], lift: 0.07, curves: &tiger {
          leftFrontUpperLeg.x: {amplitudes: [28.63, 7.16, 2.19, 1.98, 1.23, 0.95], phases: [-165.2, -164.6, 153.3, -156, -167.7, 174]},
          leftFrontLowerLeg.x: {amplitudes: [7.94, 5.72, 3.85, 2.8, 2.2, 1.81], phases: [130.1, 131.8, 138.8, 144.6, 151.6, 159.5]},
          leftFrontCannon.x: {amplitudes: [2.61, 1.01, 0.67, 0.51, 0.4, 0.37], phases: [101.8, 113.6, 117.4, 134.5, 135.3, 153.7]},
          leftFrontFoot.x: {amplitudes: [39.16, 6.96, 2.55, 3.63, 2.71, 2.18], phases: [-29.2, 61, -166.1, -103.8, -56.8, -48.8]},
          hips.shift.y: {mean: -0.03, amplitudes: [0, 0.008], phases: [0, 150]},
          hips.z: {amplitudes: [2], phases: [-100]},
          spine.y: {amplitudes: [7], phases: [170]},
          neck.x: {mean: 12, amplitudes: [0, 2], phases: [0, 10]},
          head.x: {mean: -9},
          tail1.y: {amplitudes: [9], phases: [60]}}}
      - {speed: 0.4, stride: 1.75, duty: 0.56, footfalls: [0.5, 0.21, 0.71], lift: 0.1, curves: *tiger}
      - {speed: 0.76, stride: 1.9, duty: 0.52, footfalls: [0.5, 0.17, 0.67], lift: 0.11, curves: *tiger}
