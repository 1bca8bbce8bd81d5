# From where a simulation leaves a body: the root under its hips, facing the way that it will stand.
format: 1
clips:
  getting_up_from_front:
    about: From lying face down. It pushes up to all fours, puts a foot forward, and stands up over it.
    blend: 0.7
    keys:
      0: {hips.shift: [0, -0.95, 0], hips: [88, 0, 0], spine: [-3, 0, 0], chest: [-2, 0, 0], upperChest: [-1, 0, 0],
        neck: [-15, 0, 0], head: [-15, 0, 0], bothUpperLeg: [-4, 0, -1], bothLowerLeg: [28, 0, 0],
        bothFoot: [48, 0, 0], bothToes: [0, 0, 0], bothShoulder: [0, 0, 7], bothUpperArm: [14, -22, 35],
        bothLowerArm: [30, 132, 0], bothHand: [8, -11, -72]}
      0.55: {hips.shift: [0, -0.95, 0], hips: [86, 0, 0], spine: [-5, 0, 0], chest: [-4, 0, 0], upperChest: [-2, 0, 0],
        neck: [-16, 0, 0], head: [-16, 0, 0], bothUpperLeg: [-2, 0, -1], bothLowerLeg: [31, 0, 0],
        bothFoot: [35, 0, 0], bothToes: [0, 0, 0], bothUpperArm: [21, -12, 39], bothLowerArm: [38, 125, 0],
        bothHand: [7, -14, -72]}
      1.15: {hips.shift: [0, -0.72, -0.1], hips: [68, 0, 0], spine: [-2, 0, 0], chest: [-1, 0, 0],
        upperChest: [-1, 0, 0], neck: [-18, 0, 0], head: [-18, 0, 0], bothUpperLeg: [-15, 0, -1],
        bothLowerLeg: [65, 0, 0], bothFoot: [2, 0, 0], bothToes: [0, 0, 0], bothUpperArm: [-33, 31, 44],
        bothLowerArm: [40, 35, 0], bothHand: [11, 2, -72]}
      1.7: {hips.shift: [0, -0.52, -0.42], hips: [78, 0, 0], spine: [6, 0, 0], chest: [5, 0, 0], upperChest: [3, 0, 0],
        neck: [-22, 0, 0], head: [-22, 0, 0], bothUpperLeg: [-69, 0, -1], bothLowerLeg: [96, 0, 0],
        bothFoot: [-24, 0, 0], bothToes: [-55, 0, 0], bothUpperArm: [-114, 16, 66], bothLowerArm: [62, 8, 0],
        bothHand: [28, 7, -58]}
      2.15: {hips.shift: [0, -0.51, -0.47], hips: [42, 0, 0], spine: [6, 0, 0], chest: [5, 0, 0],
        upperChest: [3, 0, 0], neck: [-12, 0, 0], head: [-12, 0, 0], rightUpperLeg: [-90, 0, -6],
        rightLowerLeg: [136, 0, 0], rightFoot: [-33, 0, 0], bothToes: [-55, 0, 0], rightUpperArm: [-36, 25, 45],
        rightLowerArm: [46, 50, 0], rightHand: [12, 0, -52], leftUpperLeg: [-39, 0, 1], leftLowerLeg: [101, 0, 0],
        leftFoot: [-24, 0, 0], leftUpperArm: [-41, -30, -48], leftLowerArm: [49, -45, 0], leftHand: [15, 3, 53]}
      2.6: {hips.shift: [0, -0.51, -0.43], hips: [18, 0, 0], spine: [6, 0, 0], chest: [5, 0, 0], upperChest: [3, 0, 0],
        neck: [-5, 0, 0], head: [-5, 0, 0], rightUpperLeg: [-109, 0, -2], rightLowerLeg: [99, 0, 0],
        rightFoot: [-8, 0, 0], rightToes: [0, 0, 0], rightUpperArm: [10, 42, 40], rightLowerArm: [49, 93, 0],
        rightHand: [14, -14, -30], leftUpperLeg: [-11, 0, 1], leftLowerLeg: [96, 0, 0], leftFoot: [-23, 0, 0],
        leftToes: [-55, 0, 0], leftUpperArm: [-8, -8, -70], leftLowerArm: [6, -30, 0], leftHand: [4, 0, -4]}
      3.2: {hips.shift: [0, -0.29, -0.22], hips: [32, 0, 0], spine: [5, 0, 0], chest: [4, 0, 0], upperChest: [2, 0, 0],
        neck: [-11, 0, 0], head: [-11, 0, 0], rightUpperLeg: [-91, 0, -2], rightLowerLeg: [84, 0, 0],
        rightFoot: [-25, 0, 0], rightToes: [0, 0, 0], rightUpperArm: [6, 52, 52], rightLowerArm: [58, 58, 0],
        rightHand: [9, -15, -65], leftUpperLeg: [-5, 0, 1], leftLowerLeg: [47, 0, 0], leftFoot: [-12, 0, 0],
        leftToes: [-55, 0, 0], leftUpperArm: [-25, -8, -68], leftLowerArm: [6, -35, 0], leftHand: [4, 0, -4]}
      3.6: {hips.shift: [0, -0.06, -0.07], hips: [13, 0, 0], spine: [3, 0, 0], chest: [2, 0, 0], upperChest: [1, 0, 0],
        neck: [-4, 0, 0], head: [-4, 0, 0], rightUpperLeg: [-37, 0, -1], rightLowerLeg: [39, 0, 0],
        rightFoot: [-15, 0, 0], bothToes: [0, 0, 0], rightUpperArm: [10, 8, 70], rightLowerArm: [6, 35, 0],
        bothHand: [4, 0, 4], leftUpperLeg: [-7, 0, 1], leftLowerLeg: [52, 0, 0], leftFoot: [-10, 0, 0],
        leftUpperArm: [-12, -8, -72], leftLowerArm: [6, -25, 0]}
      3.95: {hips.shift: [0, -0.02, -0.01], hips: [3, 0, 0], spine: [1, 0, 0], chest: [1, 0, 0], upperChest: [1, 0, 0],
        neck: [-1, 0, 0], head: [-1, 0, 0], rightUpperLeg: [-15, 0, -1], rightLowerLeg: [23, 0, 0],
        rightFoot: [-11, 0, 0], bothToes: [0, 0, 0], bothUpperArm: [3, 8, 74], bothLowerArm: [6, 16, 0],
        bothHand: [4, 0, 4], leftUpperLeg: [-18, 0, 1], leftLowerLeg: [42, 0, 0], leftFoot: [-21, 0, 0]}
      4.35: {hips.shift: [0, -0.01, 0], hips: [0, 0, 0], spine: [1, 0, 0], chest: [1, 0, 0], upperChest: [0, 0, 0],
        neck: [0, 0, 0], head: [0, 0, 0], bothUpperLeg: [-6, 0, -1], bothLowerLeg: [11, 0, 0], bothFoot: [-6, 0, 0],
        bothToes: [0, 0, 0], bothUpperArm: [3, 8, 74], bothLowerArm: [6, 16, 0], bothHand: [4, 0, 4]}

  getting_up_from_back:
    about: From lying on its back. It sits up, draws in its feet, and rocks forward onto them.
    blend: 0.7
    keys:
      0: {hips.shift: [0, -0.96, 0], root.position: [0, 0, 0], hips: [-88, 0, 0], spine: [1, 0, 0], chest: [1, 0, 0],
        upperChest: [0, 0, 0], neck: [2, 0, 0], head: [2, 0, 0], bothUpperLeg: [-27, 0, -2], bothLowerLeg: [42, 0, 0],
        bothFoot: [18, 0, 0], bothToes: [0, 0, 0], bothShoulder: [0, 0, 7], bothUpperArm: [8, 8, 68],
        bothLowerArm: [6, 18, 0], bothHand: [30, 0, 0]}
      0.55: {hips.shift: [0, -0.96, 0], root.position: [0, 0, 0], hips: [-86, 0, 0], spine: [5, 0, 0],
        chest: [4, 0, 0], upperChest: [2, 0, 0], neck: [18, 0, 0], head: [18, 0, 0], bothUpperLeg: [-60, 0, -2],
        bothLowerLeg: [79, 0, 0], bothFoot: [21, 0, 0], bothToes: [0, 0, 0], bothUpperArm: [25, 8, 62],
        bothLowerArm: [6, 22, 0], bothHand: [30, 0, 0]}
      1.25: {hips.shift: [0, -0.95, 0], root.position: [0, 0, 0], hips: [-50, 0, 0], spine: [19, 0, 0],
        chest: [15, 0, 0], upperChest: [8, 0, 0], neck: [9, 0, 0], head: [9, 0, 0], bothUpperLeg: [-105, 0, -3],
        bothLowerLeg: [114, 0, 0], bothFoot: [27, 0, 0], bothToes: [0, 0, 0], bothUpperArm: [4, 10, 72],
        bothLowerArm: [7, 8, 0], bothHand: [23, -4, -72]}
      1.6: {hips.shift: [0, -0.95, 0], root.position: [0, 0, 0], hips: [-36, 0, 0], spine: [20, 0, 0],
        chest: [16, 0, 0], upperChest: [9, 0, 0], neck: [3, 0, 0], head: [3, 0, 0], bothUpperLeg: [-111, 0, -3],
        bothLowerLeg: [127, 0, 0], bothFoot: [20, 0, 0], bothToes: [0, 0, 0], rightUpperArm: [-25, 0, 66],
        rightLowerArm: [10, 45, 0], rightHand: [10, 0, 0], leftUpperArm: [-4, 2, -73], leftLowerArm: [-1, -8, 0],
        leftHand: [40, -8, 72]}
      1.95: {hips.shift: [0, -0.95, -0.03], root.position: [0, 0, 0.04], hips: [-26, 0, 0], spine: [21, 0, 0],
        chest: [16, 0, 0], upperChest: [9, 0, 0], neck: [-2, 0, 0], head: [-2, 0, 0], bothUpperLeg: [-122, 0, -3],
        bothLowerLeg: [129, 0, 0], bothFoot: [19, 0, 0], bothToes: [0, 0, 0], rightUpperArm: [-70, 0, 72],
        rightLowerArm: [10, 35, 0], rightHand: [10, 0, 0], leftUpperArm: [-7, 4, -74], leftLowerArm: [-9, -8, 0],
        leftHand: [47, -15, 72]}
      2.4: {hips.shift: [0, -0.77, -0.02], root.position: [0, 0, 0.16], hips: [10, 0, 0], spine: [20, 0, 0],
        chest: [15, 0, 0], upperChest: [9, 0, 0], neck: [-11, 0, 0], head: [-11, 0, 0], bothUpperLeg: [-130, 0, -3],
        bothLowerLeg: [136, 0, 0], bothFoot: [-15, 0, 0], bothToes: [0, 0, 0], rightUpperArm: [-95, 0, 72],
        bothLowerArm: [10, 25, 0], bothHand: [10, 0, 0], leftUpperArm: [-20, 0, -58]}
      2.9: {hips.shift: [0, -0.47, -0.17], root.position: [0, 0, 0.3], hips: [42, 0, 0], spine: [9, 0, 0],
        chest: [7, 0, 0], upperChest: [4, 0, 0], neck: [-15, 0, 0], head: [-15, 0, 0], bothUpperLeg: [-124, 0, -3],
        bothLowerLeg: [104, 0, 0], bothFoot: [-22, 0, 0], bothToes: [0, 0, 0], bothUpperArm: [20, 33, 43],
        bothLowerArm: [65, 118, 0], rightHand: [23, -21, -41], leftHand: [23, 22, 41]}
      3.4: {hips.shift: [0, -0.11, -0.12], root.position: [0, 0, 0.44], hips: [18, 0, 0], spine: [4, 0, 0],
        chest: [3, 0, 0], upperChest: [2, 0, 0], neck: [-6, 0, 0], head: [-6, 0, 0], bothUpperLeg: [-52, 0, -2],
        bothLowerLeg: [52, 0, 0], bothFoot: [-18, 0, 0], bothToes: [0, 0, 0], bothUpperArm: [-8, 8, 70],
        bothLowerArm: [6, 35, 0], bothHand: [4, 0, 4]}
      3.9: {hips.shift: [0, -0.01, 0], root.position: [0, 0, 0.44], hips: [0, 0, 0], spine: [1, 0, 0],
        chest: [1, 0, 0], upperChest: [0, 0, 0], neck: [0, 0, 0], head: [0, 0, 0], bothUpperLeg: [-6, 0, -1],
        bothLowerLeg: [11, 0, 0], bothFoot: [-6, 0, 0], bothToes: [0, 0, 0], bothUpperArm: [3, 8, 74],
        bothLowerArm: [6, 16, 0], bothHand: [4, 0, 4]}
