# Written by scripts/fit_stock_gaits.py from takes 02_03, 09_01 of the CMU Graphics Lab Motion Capture Database. The
# data used in this project was obtained from mocap.cs.cmu.edu. The database was created with funding from NSF
# EIA-0196217.
gaits:
  run_cycle:
    about: "A run from 2.5 to 3.5 m/s: pelvis, spine, head and arms."
    speeds:
      - speed: 0.8815
        stride: 2.331
        duty: 0.4
        curves:
          hips.shift.x: {amplitudes: [0.0039, 0, 0.0057], phases: [-131.8, 0, 147.1]}
          hips.shift.y: {mean: -0.04, amplitudes: [0, 0.0543, 0, 0.0019], phases: [0, 24, 0, -63.8]}
          hips.shift.z: {amplitudes: [0, 0.0193, 0, 0.0022], phases: [0, -23.1, 0, -169.4]}
          hips.x: {mean: 3.5, amplitudes: [0, 1.71, 0, 0.24], phases: [0, 62.7, 0, -42.7]}
          hips.y: {amplitudes: [4.66, 0, 1.35], phases: [-133.3, 0, 109.8]}
          hips.z: {amplitudes: [3.88, 0, 2.15], phases: [-140, 0, 143]}
          spine.x: {mean: 2.1, amplitudes: [0, 3.11, 0, 0.42], phases: [0, -160.1, 0, 94.7]}
          spine.y: {amplitudes: [3.56, 0, 0.22], phases: [24.3, 0, -64]}
          spine.z: {amplitudes: [5.42, 0, 1.65], phases: [47.2, 0, -40.3]}
          chest.x: {mean: 1.4, amplitudes: [0, 1.14, 0, 0.09], phases: [0, -134.6, 0, 58.2]}
          chest.y: {amplitudes: [4.73, 0, 0.31], phases: [24.9, 0, -58]}
          chest.z: {amplitudes: [1.19, 0, 0.91], phases: [97.5, 0, -29.2]}
          upperChest.x: {amplitudes: [0, 0.9, 0, 0.21], phases: [0, -8.6, 0, -61.5]}
          upperChest.y: {amplitudes: [2.37, 0, 0.14], phases: [24, 0, -65]}
          upperChest.z: {amplitudes: [3.01, 0, 0.27], phases: [-154.5, 0, 44.8]}
          neck.x: {mean: -2.1, amplitudes: [0, 0.84, 0, 0.13], phases: [0, 13.3, 0, -151.7]}
          neck.y: {amplitudes: [2.63, 0, 0.28], phases: [-171, 0, -78.7]}
          neck.z: {amplitudes: [1.02, 0, 0.21], phases: [-32.3, 0, 177.3]}
          head.x: {mean: -2.1, amplitudes: [0, 0.84, 0, 0.13], phases: [0, 13.3, 0, -151.7]}
          head.y: {amplitudes: [2.63, 0, 0.28], phases: [-171, 0, -78.7]}
          head.z: {amplitudes: [1.02, 0, 0.21], phases: [-32.3, 0, 177.3]}
          leftShoulder.z: {mean: -7}
          leftUpperArm.x: {mean: 17.09, amplitudes: [13.35, 2.89, 0.56, 0.41], phases: [56.8, -9.8, -131.6, -154]}
          leftUpperArm.y: {mean: 7.22, amplitudes: [18.85, 3.63, 1.44, 0.48], phases: [37.5, -7.9, -73.5, -157.4]}
          leftUpperArm.z: {mean: -68.24, amplitudes: [1.45, 1.63, 0.46, 0.08], phases: [-175.6, 105.5, 121.9, -6.6]}
          leftLowerArm.y: {mean: -86, amplitudes: [8.62, 1.87, 0.24, 0.26], phases: [42.6, -150.4, -90.3, 53.2]}
          leftHand.x: {amplitudes: [0.42], phases: [-112.3]}
          leftHand.y: {amplitudes: [0.54], phases: [40.3]}
          leftHand.z: {amplitudes: [0.41], phases: [50.7]}
      - speed: 1.0577
        stride: 2.732
        duty: 0.387
        curves:
          hips.shift.x: {amplitudes: [0.0065, 0, 0.0056], phases: [-142.6, 0, 150.9]}
          hips.shift.y: {mean: -0.04, amplitudes: [0, 0.0496, 0, 0.0019], phases: [0, 29.9, 0, -55.2]}
          hips.shift.z: {amplitudes: [0, 0.0193, 0, 0.0031], phases: [0, -20.8, 0, -169.3]}
          hips.x: {mean: 4.25, amplitudes: [0, 1.73, 0, 0.3], phases: [0, 64.6, 0, -13.7]}
          hips.y: {amplitudes: [3.82, 0, 0.77], phases: [-115.8, 0, 103.4]}
          hips.z: {amplitudes: [4.52, 0, 1.92], phases: [-141.7, 0, 150.3]}
          spine.x: {mean: 2.55, amplitudes: [0, 3.01, 0, 0.29], phases: [0, -155.4, 0, 105.7]}
          spine.y: {amplitudes: [3.53, 0, 0.12], phases: [26.3, 0, -118.2]}
          spine.z: {amplitudes: [5.87, 0, 1.44], phases: [47.3, 0, -26.9]}
          chest.x: {mean: 1.7, amplitudes: [0, 1.09, 0, 0.1], phases: [0, -128.1, 0, 81.7]}
          chest.y: {amplitudes: [4.7, 0, 0.14], phases: [27.1, 0, -104.3]}
          chest.z: {amplitudes: [1.3, 0, 0.8], phases: [100.8, 0, -28.4]}
          upperChest.x: {amplitudes: [0, 0.92, 0, 0.12], phases: [0, -2.5, 0, -44.2]}
          upperChest.y: {amplitudes: [2.34, 0, 0.08], phases: [25.8, 0, -123.4]}
          upperChest.z: {amplitudes: [3.4, 0, 0.13], phases: [-154.8, 0, 5.9]}
          neck.x: {mean: -2.55, amplitudes: [0, 0.74, 0, 0.15], phases: [0, 18.6, 0, -145.6]}
          neck.y: {amplitudes: [3.16, 0, 0.22], phases: [-170.6, 0, -54.9]}
          neck.z: {amplitudes: [1.27, 0, 0.18], phases: [-25, 0, 171]}
          head.x: {mean: -2.55, amplitudes: [0, 0.74, 0, 0.15], phases: [0, 18.6, 0, -145.6]}
          head.y: {amplitudes: [3.16, 0, 0.22], phases: [-170.6, 0, -54.9]}
          head.z: {amplitudes: [1.27, 0, 0.18], phases: [-25, 0, 171]}
          leftShoulder.z: {mean: -7}
          leftUpperArm.x: {mean: 18.37, amplitudes: [15.06, 3.36, 0.68, 0.52], phases: [53.9, -2.4, -120.5, -146.5]}
          leftUpperArm.y: {mean: 7.58, amplitudes: [19.88, 3.74, 1.39, 0.5], phases: [39.6, -1.3, -58, -153.4]}
          leftUpperArm.z: {mean: -67.7, amplitudes: [1.11, 1.5, 0.37, 0.06], phases: [-160.7, 91.6, 125.4, -11.4]}
          leftLowerArm.y: {mean: -88, amplitudes: [9.29, 2.51, 0.25, 0.2], phases: [47.1, -136.9, -26.7, 66]}
          leftHand.x: {amplitudes: [0.4], phases: [-133.8]}
          leftHand.y: {amplitudes: [0.65], phases: [37.9]}
          leftHand.z: {amplitudes: [0.54], phases: [31.7]}
      - speed: 1.234
        stride: 3.124
        duty: 0.374
        curves:
          hips.shift.x: {amplitudes: [0.0092, 0, 0.0056], phases: [-147.1, 0, 154.8]}
          hips.shift.y: {mean: -0.04, amplitudes: [0, 0.0455, 0, 0.002], phases: [0, 37, 0, -47.1]}
          hips.shift.z: {amplitudes: [0, 0.0193, 0, 0.0041], phases: [0, -18.6, 0, -169.3]}
          hips.x: {mean: 5, amplitudes: [0, 1.75, 0, 0.42], phases: [0, 66.5, 0, 2.3]}
          hips.y: {amplitudes: [3.49, 0, 0.25], phases: [-92.2, 0, 66.7]}
          hips.z: {amplitudes: [5.16, 0, 1.72], phases: [-142.9, 0, 159.6]}
          spine.x: {mean: 3, amplitudes: [0, 2.93, 0, 0.19], phases: [0, -150.5, 0, 130.4]}
          spine.y: {amplitudes: [3.5, 0, 0.21], phases: [28.2, 0, -178]}
          spine.z: {amplitudes: [6.32, 0, 1.33], phases: [47.4, 0, -10.1]}
          chest.x: {mean: 2, amplitudes: [0, 1.06, 0, 0.11], phases: [0, -121.1, 0, 101.6]}
          chest.y: {amplitudes: [4.67, 0, 0.24], phases: [29.4, 0, -175.8]}
          chest.z: {amplitudes: [1.41, 0, 0.7], phases: [103.5, 0, -27.3]}
          upperChest.x: {amplitudes: [0, 0.96, 0, 0.08], phases: [0, 3.3, 0, 7]}
          upperChest.y: {amplitudes: [2.32, 0, 0.14], phases: [27.7, 0, 179.8]}
          upperChest.z: {amplitudes: [3.79, 0, 0.18], phases: [-155, 0, -68.9]}
          neck.x: {mean: -3, amplitudes: [0, 0.64, 0, 0.18], phases: [0, 25.4, 0, -141.1]}
          neck.y: {amplitudes: [3.68, 0, 0.21], phases: [-170.4, 0, -22.8]}
          neck.z: {amplitudes: [1.54, 0, 0.16], phases: [-20.1, 0, 162.5]}
          head.x: {mean: -3, amplitudes: [0, 0.64, 0, 0.18], phases: [0, 25.4, 0, -141.1]}
          head.y: {amplitudes: [3.68, 0, 0.21], phases: [-170.4, 0, -22.8]}
          head.z: {amplitudes: [1.54, 0, 0.16], phases: [-20.1, 0, 162.5]}
          leftShoulder.z: {mean: -7}
          leftUpperArm.x: {mean: 19.64, amplitudes: [16.82, 3.91, 0.73, 0.65], phases: [51.9, 5.8, -107, -139.1]}
          leftUpperArm.y: {mean: 7.95, amplitudes: [20.93, 3.92, 1.46, 0.53], phases: [41.6, 7.1, -38.9, -147.5]}
          leftUpperArm.z: {mean: -67.15, amplitudes: [0.89, 1.47, 0.31, 0.03], phases: [-136.3, 76.4, 130.8, 7.7]}
          leftLowerArm.y: {mean: -90, amplitudes: [9.7, 3.37, 0.53, 0.13], phases: [52.7, -126.4, 8.5, 103.7]}
          leftHand.x: {amplitudes: [0.43], phases: [-155]}
          leftHand.y: {amplitudes: [0.77], phases: [36.1]}
          leftHand.z: {amplitudes: [0.7], phases: [20.8]}
