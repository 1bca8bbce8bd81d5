gaits:
  errand:
    about: "Fitted to errand.bvh."
    speeds:
      - speed: 0.4453
        stride: 1.783
        duty: 0.633
        curves:
          hips.shift.x: {amplitudes: [0.0176, 0, 0.0038], phases: [-149.7, 0, 118.1]}
          hips.shift.y: {mean: -0.0368, amplitudes: [0, 0.025], phases: [0, 170.1]}
          hips.shift.z: {mean: 0.001, amplitudes: [0, 0.0188], phases: [0, -149]}
          hips.x: {mean: 1.41, amplitudes: [0, 0.99], phases: [0, -20.1]}
          hips.y: {amplitudes: [7.12, 0, 0.58], phases: [133.6, 0, -140.2]}
          hips.z: {amplitudes: [4.69, 0, 1.35], phases: [-161.2, 0, 121.5]}
          spine.x: {mean: 0.83, amplitudes: [0, 0.87], phases: [0, 121.3]}
          spine.y: {amplitudes: [2.76, 0, 0.12], phases: [-24.6, 0, 140.4]}
          spine.z: {amplitudes: [4.61, 0, 1.25], phases: [14.9, 0, -37.7]}
          chest.x: {mean: -1.07, amplitudes: [0, 0.13], phases: [0, 67.2]}
          chest.y: {amplitudes: [3.68, 0, 0.15], phases: [-24.8, 0, 138.3]}
          chest.z: {amplitudes: [1.25, 0, 0.55], phases: [63.4, 0, -55.9]}
          upperChest.x: {amplitudes: [0, 0.55], phases: [0, -36.3]}
          upperChest.y: {amplitudes: [1.82, 0, 0.08], phases: [-25.5, 0, 139]}
          upperChest.z: {amplitudes: [1.85, 0, 0.23], phases: [167.3, 0, -163.5]}
          neck.x: {mean: -1.34, amplitudes: [0, 0.4], phases: [0, -167.3]}
          neck.y: {amplitudes: [1.31, 0, 0.31], phases: [-150.6, 0, 10.6]}
          neck.z: {amplitudes: [0.66, 0, 0.14], phases: [-49.4, 0, 157.2]}
          head.x: {mean: 0.28, amplitudes: [0, 0.4], phases: [0, -168.1]}
          head.y: {amplitudes: [1.35, 0, 0.31], phases: [-148.7, 0, 11.4]}
          head.z: {amplitudes: [0.68, 0, 0.14], phases: [-49.9, 0, 157.2]}
          leftUpperLeg.x: {mean: -13.71, amplitudes: [25.62, 5.75, 2.89], phases: [-171.4, -88, 35.2]}
          leftUpperLeg.y: {mean: 3.57, amplitudes: [5.09, 0.41, 0.41], phases: [-64.9, -72.3, 22.4]}
          leftUpperLeg.z: {mean: 0.45, amplitudes: [5.5, 1.1, 1.67], phases: [33.9, -83.9, -52.4]}
          leftLowerLeg.x: {mean: 29.79, amplitudes: [21, 10.24, 6.14], phases: [79.6, 159.1, -141.3]}
          leftFoot.x: {mean: -0.91, amplitudes: [13.12, 14.51, 4.62], phases: [80, -127.7, 0.6]}
          leftFoot.y: {mean: 2.21, amplitudes: [3.16, 0.95, 0.74], phases: [-37.8, 91.7, 130.2]}
          leftFoot.z: {mean: 0.03, amplitudes: [2.47, 0.96, 0.38], phases: [-61.3, 24, 47]}
          leftToes.x: {mean: -15.4, amplitudes: [27.17, 18.42, 9.61], phases: [-55.1, 67.9, -172.2]}
          leftShoulder.z: {mean: -6.91, amplitudes: [0, 0.01], phases: [0, -39.1]}
          leftUpperArm.x: {mean: 9.89, amplitudes: [4.83, 0.79, 0.56], phases: [13.3, 68.8, -45.1]}
          leftUpperArm.y: {mean: 0.03, amplitudes: [15.94, 2.23, 0.49], phases: [-20.3, -124.9, 8.8]}
          leftUpperArm.z: {mean: -73.15, amplitudes: [1.84, 1.09, 0.43], phases: [178.3, -19.6, 173.7]}
          leftLowerArm.y: {mean: -23.95, amplitudes: [9.85, 2.22, 0.39], phases: [-29.2, 162.5, -141.3]}
          leftHand.x: {amplitudes: [3.47], phases: [-35.3]}
          leftHand.y: {amplitudes: [0.13], phases: [69.8]}
          leftHand.z: {amplitudes: [0.83], phases: [157.8]}
