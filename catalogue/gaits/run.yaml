# Written by scripts/fit_stock_gaits.py from takes 02_03, 09_01 of the CMU Graphics Lab Motion Capture Database. The
# data used in this project was obtained from mocap.cs.cmu.edu. The database was created with funding from NSF
# EIA-0196217.
gaits:
  run_cycle:
    about: "A run from 2.5 to 3.5 m/s: pelvis, spine, head and arms."
    speeds:
      - speed: 0.8815
        stride: 2.331
        duty: 0.401
        curves:
          hips.shift.x: {amplitudes: [0.0076, 0, 0.0011], phases: [38.1, 0, -139.5]}
          hips.shift.y: {mean: -0.04, amplitudes: [0, 0.0544, 0, 0.0019], phases: [0, 26.5, 0, -61.6]}
          hips.shift.z: {amplitudes: [0, 0.0197, 0, 0.0019], phases: [0, -10.2, 0, -144.6]}
          hips.x: {mean: 3.5, amplitudes: [0, 1.7, 0, 0.2], phases: [0, 65.1, 0, -37.2]}
          hips.y: {amplitudes: [4.59, 0, 1.36], phases: [-132.9, 0, 109.1]}
          hips.z: {amplitudes: [3.88, 0, 2.1], phases: [-138.3, 0, 145.2]}
          spine.x: {mean: 2.1, amplitudes: [0, 3.07, 0, 0.4], phases: [0, -157.9, 0, 95]}
          spine.y: {amplitudes: [3.55, 0, 0.24], phases: [25.5, 0, -66.5]}
          spine.z: {amplitudes: [5.41, 0, 1.59], phases: [48.7, 0, -38.5]}
          chest.x: {mean: 1.4, amplitudes: [0, 1.12, 0, 0.09], phases: [0, -132.5, 0, 61.2]}
          chest.y: {amplitudes: [4.71, 0, 0.33], phases: [26.1, 0, -60.5]}
          chest.z: {amplitudes: [1.18, 0, 0.9], phases: [99, 0, -26.8]}
          upperChest.x: {amplitudes: [0, 0.88, 0, 0.2], phases: [0, -6.1, 0, -62.9]}
          upperChest.y: {amplitudes: [2.36, 0, 0.15], phases: [25.1, 0, -67.6]}
          upperChest.z: {amplitudes: [3.01, 0, 0.29], phases: [-152.9, 0, 42.7]}
          neck.x: {mean: -2.1, amplitudes: [0, 0.83, 0, 0.13], phases: [0, 14.8, 0, -144.8]}
          neck.y: {amplitudes: [2.63, 0, 0.26], phases: [-169.1, 0, -78.5]}
          neck.z: {amplitudes: [1.01, 0, 0.21], phases: [-30.3, 0, 179.5]}
          head.x: {mean: -2.1, amplitudes: [0, 0.83, 0, 0.13], phases: [0, 14.8, 0, -144.8]}
          head.y: {amplitudes: [2.63, 0, 0.26], phases: [-169.1, 0, -78.5]}
          head.z: {amplitudes: [1.01, 0, 0.21], phases: [-30.3, 0, 179.5]}
          leftShoulder.z: {mean: -7}
          leftUpperArm.x: {mean: 17.09, amplitudes: [13.38, 2.84, 0.56, 0.39], phases: [57.6, -7.9, -127.7, -149.3]}
          leftUpperArm.y: {mean: 7.22, amplitudes: [18.84, 3.58, 1.37, 0.47], phases: [38.4, -6.3, -72, -154.4]}
          leftUpperArm.z: {mean: -68.24, amplitudes: [1.44, 1.67, 0.45, 0.09], phases: [-175.2, 106.6, 122.4, -8.8]}
          leftLowerArm.y: {mean: -86, amplitudes: [8.62, 1.82, 0.21, 0.26], phases: [43.4, -147.5, -94.5, 52.5]}
          leftHand.x: {amplitudes: [0.43], phases: [-111.5]}
          leftHand.y: {amplitudes: [0.54], phases: [42.3]}
          leftHand.z: {amplitudes: [0.42], phases: [52.7]}
      - speed: 1.0577
        stride: 2.732
        duty: 0.379
        curves:
          hips.shift.x: {amplitudes: [0.0055, 0, 0.0014], phases: [51.3, 0, -174.3]}
          hips.shift.y: {mean: -0.04, amplitudes: [0, 0.0492, 0, 0.0019], phases: [0, 35.3, 0, -44.2]}
          hips.shift.z: {amplitudes: [0, 0.0196, 0, 0.0025], phases: [0, -4.5, 0, -145.5]}
          hips.x: {mean: 4.25, amplitudes: [0, 1.71, 0, 0.26], phases: [0, 70.3, 0, 4.7]}
          hips.y: {amplitudes: [3.69, 0, 0.81], phases: [-113.9, 0, 101.3]}
          hips.z: {amplitudes: [4.52, 0, 1.83], phases: [-138.2, 0, 156.9]}
          spine.x: {mean: 2.55, amplitudes: [0, 2.95, 0, 0.26], phases: [0, -150.2, 0, 107.9]}
          spine.y: {amplitudes: [3.51, 0, 0.16], phases: [29, 0, -111]}
          spine.z: {amplitudes: [5.86, 0, 1.33], phases: [50.5, 0, -20.5]}
          chest.x: {mean: 1.7, amplitudes: [0, 1.06, 0, 0.08], phases: [0, -122.9, 0, 95]}
          chest.y: {amplitudes: [4.67, 0, 0.2], phases: [29.9, 0, -101.1]}
          chest.z: {amplitudes: [1.29, 0, 0.79], phases: [104, 0, -22]}
          upperChest.x: {amplitudes: [0, 0.9, 0, 0.1], phases: [0, 3.4, 0, -47.4]}
          upperChest.y: {amplitudes: [2.33, 0, 0.11], phases: [28.6, 0, -114.7]}
          upperChest.z: {amplitudes: [3.39, 0, 0.17], phases: [-151.4, 0, 7.2]}
          neck.x: {mean: -2.55, amplitudes: [0, 0.72, 0, 0.15], phases: [0, 22.7, 0, -131.2]}
          neck.y: {amplitudes: [3.15, 0, 0.19], phases: [-167, 0, -49.6]}
          neck.z: {amplitudes: [1.26, 0, 0.19], phases: [-21.2, 0, 177.2]}
          head.x: {mean: -2.55, amplitudes: [0, 0.72, 0, 0.15], phases: [0, 22.7, 0, -131.2]}
          head.y: {amplitudes: [3.15, 0, 0.19], phases: [-167, 0, -49.6]}
          head.z: {amplitudes: [1.26, 0, 0.19], phases: [-21.2, 0, 177.2]}
          leftShoulder.z: {mean: -7}
          leftUpperArm.x: {mean: 18.37, amplitudes: [15.13, 3.28, 0.68, 0.48], phases: [56, 2.5, -113.1, -135]}
          leftUpperArm.y: {mean: 7.58, amplitudes: [19.88, 3.66, 1.25, 0.47], phases: [41.9, 3.1, -51.5, -144.8]}
          leftUpperArm.z: {mean: -67.7, amplitudes: [1.09, 1.58, 0.35, 0.07], phases: [-159.2, 95.5, 128.3, -14.9]}
          leftLowerArm.y: {mean: -88, amplitudes: [9.32, 2.44, 0.18, 0.18], phases: [49.3, -130, -8.4, 64.8]}
          leftHand.x: {amplitudes: [0.41], phases: [-131]}
          leftHand.y: {amplitudes: [0.66], phases: [41.5]}
          leftHand.z: {amplitudes: [0.55], phases: [35.9]}
      - speed: 1.234
        stride: 3.124
        duty: 0.357
        curves:
          hips.shift.x: {amplitudes: [0.004, 0, 0.002], phases: [77, 0, 166.6]}
          hips.shift.y: {mean: -0.04, amplitudes: [0, 0.0454, 0, 0.002], phases: [0, 45.8, 0, -27.7]}
          hips.shift.z: {amplitudes: [0, 0.0197, 0, 0.0032], phases: [0, 1.1, 0, -146]}
          hips.x: {mean: 5, amplitudes: [0, 1.74, 0, 0.4], phases: [0, 75.4, 0, 24.5]}
          hips.y: {amplitudes: [3.39, 0, 0.33], phases: [-87.8, 0, 67.2]}
          hips.z: {amplitudes: [5.16, 0, 1.65], phases: [-138.1, 0, 171.8]}
          spine.x: {mean: 3, amplitudes: [0, 2.89, 0, 0.16], phases: [0, -141.9, 0, 142.7]}
          spine.y: {amplitudes: [3.49, 0, 0.23], phases: [32.6, 0, -158.5]}
          spine.z: {amplitudes: [6.31, 0, 1.24], phases: [52.1, 0, 2.9]}
          chest.x: {mean: 2, amplitudes: [0, 1.04, 0, 0.1], phases: [0, -112.5, 0, 122.5]}
          chest.y: {amplitudes: [4.65, 0, 0.26], phases: [33.7, 0, -155.7]}
          chest.z: {amplitudes: [1.41, 0, 0.69], phases: [108.2, 0, -15.7]}
          upperChest.x: {amplitudes: [0, 0.94, 0, 0.05], phases: [0, 12.4, 0, 27.5]}
          upperChest.y: {amplitudes: [2.32, 0, 0.15], phases: [32.1, 0, -160.7]}
          upperChest.z: {amplitudes: [3.78, 0, 0.2], phases: [-150.3, 0, -48.9]}
          neck.x: {mean: -3, amplitudes: [0, 0.63, 0, 0.17], phases: [0, 33.3, 0, -121.5]}
          neck.y: {amplitudes: [3.68, 0, 0.19], phases: [-165.5, 0, -7.6]}
          neck.z: {amplitudes: [1.53, 0, 0.16], phases: [-15.1, 0, 174]}
          head.x: {mean: -3, amplitudes: [0, 0.63, 0, 0.17], phases: [0, 33.3, 0, -121.5]}
          head.y: {amplitudes: [3.68, 0, 0.19], phases: [-165.5, 0, -7.6]}
          head.z: {amplitudes: [1.53, 0, 0.16], phases: [-15.1, 0, 174]}
          leftShoulder.z: {mean: -7}
          leftUpperArm.x: {mean: 19.65, amplitudes: [16.88, 3.84, 0.72, 0.62], phases: [55.7, 14.2, -95.3, -121]}
          leftUpperArm.y: {mean: 7.94, amplitudes: [20.94, 3.85, 1.36, 0.51], phases: [45.6, 15.2, -25.3, -131.3]}
          leftUpperArm.z: {mean: -67.16, amplitudes: [0.87, 1.53, 0.28, 0.03], phases: [-132.5, 84.3, 139.9, 2.9]}
          leftLowerArm.y: {mean: -90, amplitudes: [9.74, 3.34, 0.51, 0.1], phases: [56.7, -116.6, 27.8, 116.4]}
          leftHand.x: {amplitudes: [0.44], phases: [-150.2]}
          leftHand.y: {amplitudes: [0.77], phases: [41]}
          leftHand.z: {amplitudes: [0.71], phases: [26.1]}
