# Written by scripts/fit_stock_gaits.py from takes 02_01, 07_01, 07_04, 07_12, 08_01, 12_01 of the CMU Graphics Lab
# Motion Capture Database. The data used in this project was obtained from mocap.cs.cmu.edu. The database was created
# with funding from NSF EIA-0196217.
gaits:
  walk_cycle:
    about: "A walk from 0.9 to 1.9 m/s: pelvis, spine, head and arms."
    speeds:
      - speed: 0.3173
        stride: 1.509
        duty: 0.679
        curves:
          hips.shift.x: {amplitudes: [0.0262, 0, 0.0041], phases: [-139.4, 0, 143.8]}
          hips.shift.y: {amplitudes: [0, 0.0127, 0, 0.0045], phases: [0, 127.4, 0, 34.5]}
          hips.shift.z: {amplitudes: [0, 0.0203, 0, 0.0029], phases: [0, -136.8, 0, 162.3]}
          hips.x: {mean: 0.75, amplitudes: [0, 1.02, 0, 0.16], phases: [0, -14.2, 0, 10.7]}
          hips.y: {amplitudes: [6.75, 0, 0.46], phases: [138.4, 0, -102.1]}
          hips.z: {amplitudes: [4.5, 0, 1.22], phases: [-154.7, 0, 140.8]}
          spine.x: {mean: 0.45, amplitudes: [0, 0.98, 0, 0.09], phases: [0, 125.7, 0, 116.8]}
          spine.y: {amplitudes: [2.47, 0, 0.19], phases: [-16.8, 0, 171.9]}
          spine.z: {amplitudes: [4.34, 0, 0.96], phases: [18.6, 0, -23.4]}
          chest.x: {mean: 0.3, amplitudes: [0, 0.22, 0, 0.07], phases: [0, 67.7, 0, -32.3]}
          chest.y: {amplitudes: [3.32, 0, 0.24], phases: [-16.3, 0, 172.5]}
          chest.z: {amplitudes: [1.01, 0, 0.51], phases: [70.6, 0, -31]}
          upperChest.x: {amplitudes: [0, 0.58, 0, 0.14], phases: [0, -25.4, 0, -47]}
          upperChest.y: {amplitudes: [1.64, 0, 0.13], phases: [-16.9, 0, 171.9]}
          upperChest.z: {amplitudes: [1.97, 0, 0.08], phases: [174.9, 0, -104.4]}
          neck.x: {mean: -0.45, amplitudes: [0, 0.46, 0, 0.11], phases: [0, -153.5, 0, 173.6]}
          neck.y: {amplitudes: [1.26, 0, 0.3], phases: [-131.3, 0, 30.4]}
          neck.z: {amplitudes: [0.68, 0, 0.14], phases: [-20.8, 0, -171.8]}
          head.x: {mean: -0.45, amplitudes: [0, 0.46, 0, 0.11], phases: [0, -153.5, 0, 173.6]}
          head.y: {amplitudes: [1.26, 0, 0.3], phases: [-131.3, 0, 30.4]}
          head.z: {amplitudes: [0.68, 0, 0.14], phases: [-20.8, 0, -171.8]}
          leftShoulder.z: {mean: -7}
          leftUpperArm.x: {mean: 8.93, amplitudes: [2.97, 0.45, 0.29, 0.24], phases: [41, 70.2, -7.4, -116.7]}
          leftUpperArm.y: {mean: -0.04, amplitudes: [12.22, 1.86, 0.43, 0.35], phases: [-6.7, -115.6, 40.2, 151.5]}
          leftUpperArm.z: {mean: -74.67, amplitudes: [1.67, 0.78, 0.37, 0.07], phases: [-172.9, 18.1, -164, -42]}
          leftLowerArm.y: {mean: -19, amplitudes: [6.69, 1.93, 0.38, 0.13], phases: [-13.5, -171.1, -77.6, 113]}
          leftHand.x: {amplitudes: [2.72], phases: [-19.1]}
          leftHand.y: {amplitudes: [0.07], phases: [100.1]}
          leftHand.z: {amplitudes: [0.7], phases: [174.1]}
      - speed: 0.4231
        stride: 1.71
        duty: 0.661
        curves:
          hips.shift.x: {amplitudes: [0.0243, 0, 0.004], phases: [-141.3, 0, 142.1]}
          hips.shift.y: {amplitudes: [0, 0.0143, 0, 0.0045], phases: [0, 124.9, 0, 33.5]}
          hips.shift.z: {amplitudes: [0, 0.0194, 0, 0.003], phases: [0, -132.6, 0, 167.2]}
          hips.x: {mean: 1.27, amplitudes: [0, 0.99, 0, 0.21], phases: [0, -6.1, 0, -1.1]}
          hips.y: {amplitudes: [6.88, 0, 0.57], phases: [140.7, 0, -114.9]}
          hips.z: {amplitudes: [4.66, 0, 1.35], phases: [-153.8, 0, 143.7]}
          spine.x: {mean: 0.77, amplitudes: [0, 0.9, 0, 0.16], phases: [0, 134.2, 0, 128.1]}
          spine.y: {amplitudes: [2.69, 0, 0.14], phases: [-17.6, 0, 164.3]}
          spine.z: {amplitudes: [4.56, 0, 1.21], phases: [21.8, 0, -16.3]}
          chest.x: {mean: 0.51, amplitudes: [0, 0.15, 0, 0.06], phases: [0, 75, 0, -0.6]}
          chest.y: {amplitudes: [3.61, 0, 0.18], phases: [-17.2, 0, 163.8]}
          chest.z: {amplitudes: [1.2, 0, 0.55], phases: [69, 0, -32.7]}
          upperChest.x: {amplitudes: [0, 0.56, 0, 0.16], phases: [0, -22, 0, -34]}
          upperChest.y: {amplitudes: [1.79, 0, 0.09], phases: [-17.7, 0, 164.7]}
          upperChest.z: {amplitudes: [1.88, 0, 0.2], phases: [174.9, 0, -137.8]}
          neck.x: {mean: -0.77, amplitudes: [0, 0.42, 0, 0.12], phases: [0, -153, 0, -174.3]}
          neck.y: {amplitudes: [1.23, 0, 0.3], phases: [-141.2, 0, 32.8]}
          neck.z: {amplitudes: [0.67, 0, 0.15], phases: [-33.5, 0, -176]}
          head.x: {mean: -0.77, amplitudes: [0, 0.42, 0, 0.12], phases: [0, -153, 0, -174.3]}
          head.y: {amplitudes: [1.23, 0, 0.3], phases: [-141.2, 0, 32.8]}
          head.z: {amplitudes: [0.67, 0, 0.15], phases: [-33.5, 0, -176]}
          leftShoulder.z: {mean: -7}
          leftUpperArm.x: {mean: 10.14, amplitudes: [4.57, 0.71, 0.52, 0.32], phases: [23.4, 82.7, -19.7, -139.2]}
          leftUpperArm.y: {mean: 0.28, amplitudes: [15.32, 2.21, 0.49, 0.36], phases: [-11.6, -110.8, 33.7, 156.7]}
          leftUpperArm.z: {mean: -74.16, amplitudes: [1.76, 1.03, 0.43, 0.04], phases: [-173, -0.7, -163.6, -37.7]}
          leftLowerArm.y: {mean: -22.9, amplitudes: [9.27, 2.22, 0.39, 0.03], phases: [-19.9, -179.5, -107.6, 94.6]}
          leftHand.x: {amplitudes: [3.31], phases: [-26.2]}
          leftHand.y: {amplitudes: [0.12], phases: [80.2]}
          leftHand.z: {amplitudes: [0.8], phases: [167]}
      - speed: 0.5289
        stride: 1.884
        duty: 0.643
        curves:
          hips.shift.x: {amplitudes: [0.0224, 0, 0.0039], phases: [-143.5, 0, 140.4]}
          hips.shift.y: {amplitudes: [0, 0.0159, 0, 0.0045], phases: [0, 122.9, 0, 32.4]}
          hips.shift.z: {amplitudes: [0, 0.0186, 0, 0.0032], phases: [0, -128, 0, 171.7]}
          hips.x: {mean: 1.8, amplitudes: [0, 0.99, 0, 0.25], phases: [0, 2.2, 0, -8.6]}
          hips.y: {amplitudes: [7.01, 0, 0.69], phases: [142.9, 0, -123.4]}
          hips.z: {amplitudes: [4.82, 0, 1.48], phases: [-153, 0, 146.1]}
          spine.x: {mean: 1.08, amplitudes: [0, 0.83, 0, 0.22], phases: [0, 144.3, 0, 132.6]}
          spine.y: {amplitudes: [2.91, 0, 0.09], phases: [-18.3, 0, 148.7]}
          spine.z: {amplitudes: [4.78, 0, 1.48], phases: [24.6, 0, -11.6]}
          chest.x: {mean: 0.72, amplitudes: [0, 0.09, 0, 0.06], phases: [0, 93.7, 0, 38.4]}
          chest.y: {amplitudes: [3.9, 0, 0.12], phases: [-18, 0, 146.4]}
          chest.z: {amplitudes: [1.39, 0, 0.59], phases: [67.9, 0, -34.2]}
          upperChest.x: {amplitudes: [0, 0.55, 0, 0.18], phases: [0, -18.4, 0, -24.2]}
          upperChest.y: {amplitudes: [1.94, 0, 0.06], phases: [-18.3, 0, 150.1]}
          upperChest.z: {amplitudes: [1.8, 0, 0.34], phases: [174.9, 0, -145.3]}
          neck.x: {mean: -1.08, amplitudes: [0, 0.38, 0, 0.13], phases: [0, -152.3, 0, -164.1]}
          neck.y: {amplitudes: [1.25, 0, 0.3], phases: [-151.2, 0, 35.2]}
          neck.z: {amplitudes: [0.7, 0, 0.17], phases: [-45.7, 0, -179.5]}
          head.x: {mean: -1.08, amplitudes: [0, 0.38, 0, 0.13], phases: [0, -152.3, 0, -164.1]}
          head.y: {amplitudes: [1.25, 0, 0.3], phases: [-151.2, 0, 35.2]}
          head.z: {amplitudes: [0.7, 0, 0.17], phases: [-45.7, 0, -179.5]}
          leftShoulder.z: {mean: -7}
          leftUpperArm.x: {mean: 11.35, amplitudes: [6.23, 1.02, 0.77, 0.42], phases: [13.8, 86.8, -26.2, -151.5]}
          leftUpperArm.y: {mean: 0.6, amplitudes: [18.42, 2.52, 0.55, 0.36], phases: [-15.4, -106.9, 27.4, 161.9]}
          leftUpperArm.z: {mean: -73.61, amplitudes: [1.84, 1.38, 0.5, 0.01], phases: [-172.8, -14.2, -162.4, -24.6]}
          leftLowerArm.y: {mean: -26.8, amplitudes: [11.95, 2.42, 0.5, 0.13], phases: [-25.2, 170.6, -142.1, -57.2]}
          leftHand.x: {amplitudes: [3.95], phases: [-31]}
          leftHand.y: {amplitudes: [0.17], phases: [71.9]}
          leftHand.z: {amplitudes: [0.92], phases: [161.6]}
      - speed: 0.6699
        stride: 2.088
        duty: 0.619
        curves:
          hips.shift.x: {amplitudes: [0.02, 0, 0.0038], phases: [-147.1, 0, 137.9]}
          hips.shift.y: {amplitudes: [0, 0.0181, 0, 0.0044], phases: [0, 120.8, 0, 31]}
          hips.shift.z: {amplitudes: [0, 0.0177, 0, 0.0034], phases: [0, -121.3, 0, 177.1]}
          hips.x: {mean: 2.5, amplitudes: [0, 1.01, 0, 0.32], phases: [0, 13.2, 0, -14.9]}
          hips.y: {amplitudes: [7.21, 0, 0.87], phases: [145.7, 0, -130.9]}
          hips.z: {amplitudes: [5.04, 0, 1.66], phases: [-151.9, 0, 148.7]}
          spine.x: {mean: 1.5, amplitudes: [0, 0.79, 0, 0.32], phases: [0, 159.6, 0, 135.6]}
          spine.y: {amplitudes: [3.21, 0, 0.06], phases: [-19, 0, 96.9]}
          spine.z: {amplitudes: [5.11, 0, 1.84], phases: [28, 0, -7.5]}
          chest.x: {mean: 1, amplitudes: [0, 0.07, 0, 0.1], phases: [0, 172.7, 0, 66.6]}
          chest.y: {amplitudes: [4.3, 0, 0.09], phases: [-18.9, 0, 95.3]}
          chest.z: {amplitudes: [1.64, 0, 0.64], phases: [66.7, 0, -35.9]}
          upperChest.x: {amplitudes: [0, 0.54, 0, 0.23], phases: [0, -13.5, 0, -15]}
          upperChest.y: {amplitudes: [2.14, 0, 0.04], phases: [-19.1, 0, 99.3]}
          upperChest.z: {amplitudes: [1.69, 0, 0.53], phases: [174.9, 0, -149.2]}
          neck.x: {mean: -1.5, amplitudes: [0, 0.32, 0, 0.15], phases: [0, -151.1, 0, -153.5]}
          neck.y: {amplitudes: [1.32, 0, 0.3], phases: [-163.7, 0, 38.3]}
          neck.z: {amplitudes: [0.78, 0, 0.19], phases: [-59.8, 0, 176.7]}
          head.x: {mean: -1.5, amplitudes: [0, 0.32, 0, 0.15], phases: [0, -151.1, 0, -153.5]}
          head.y: {amplitudes: [1.32, 0, 0.3], phases: [-163.7, 0, 38.3]}
          head.z: {amplitudes: [0.78, 0, 0.19], phases: [-59.8, 0, 176.7]}
          leftShoulder.z: {mean: -7}
          leftUpperArm.x: {mean: 12.96, amplitudes: [8.5, 1.49, 1.13, 0.58], phases: [5.8, 88.5, -31.4, -160.3]}
          leftUpperArm.y: {mean: 1.04, amplitudes: [22.55, 2.91, 0.63, 0.36], phases: [-19.3, -102.6, 20.4, 168.9]}
          leftUpperArm.z: {mean: -72.79, amplitudes: [1.92, 1.96, 0.61, 0.02], phases: [-172, -26.6, -160, 128]}
          leftLowerArm.y: {mean: -32, amplitudes: [15.44, 2.63, 0.86, 0.4], phases: [-30.9, 155.7, -169, -60.9]}
          leftHand.x: {amplitudes: [4.82], phases: [-35.5]}
          leftHand.y: {amplitudes: [0.25], phases: [66.5]}
          leftHand.z: {amplitudes: [1.09], phases: [156.3]}
