format: 1
clips:
  "hand_up":
    duration: 1.2
    pose:
      hips.shift: [0.007, -0.009, 0.054]
      hips: [0, 0, 0]
      spine: [0.0, 0.0, 0.0]
      chest: [1.0, 0.0, 0.0]
      upperChest: [1.0, 0.0, 0.0]
      neck: [1.0, 0.0, 0.0]
      head: [-1.0, 0.0, 0.0]
      leftShoulder: [0.0, 0.0, -7.0]
      leftUpperArm: [3.0, -8.0, -74.0]
      leftLowerArm: [6.0, -16.0, 0.0]
      leftHand: [4.0, 0.0, -4.0]
      leftUpperLeg: [-3.9, 0.0, -0.4]
      leftLowerLeg: [14.1, 0.0, 0.0]
      leftFoot: [-10.2, 0.0, 0.4]
      leftToes: [0.0, 0.0, 0.0]
      rightShoulder: [0.0, 0.0, -11.3]
      rightUpperArm: [-60.0, 70.5, -74.0]
      rightLowerArm: [-12.2, 68.6, 0.0]
      rightHand: [4.6, -18.0, 77.5]
      rightUpperLeg: [-3.9, 0.0, -0.4]
      rightLowerLeg: [14.1, 0.0, 0.0]
      rightFoot: [-10.2, 0.0, 0.4]
      rightToes: [0.0, 0.0, 0.0]
