# A finger's three numbers are the curl of its three joints, from the knuckle out.
format: 1
clips:
  hand_relaxed:
    handed: true
    pose:
      rightIndex: [10, 18, 10]
      rightMiddle: [15, 24, 12]
      rightRing: [19, 28, 13]
      rightLittle: [23, 30, 14]
      rightThumbMetacarpal: [18, -12, 0]
      rightThumbProximal: [0, -8, 0]
      rightThumbDistal: [0, -10, 0]

  hand_resting:
    about: On a desk.
    handed: true
    pose:
      rightIndex: [4, 16, 8]
      rightMiddle: [4, 16, 8]
      rightRing: [3, 14, 8]
      rightLittle: [0, 12, 6]
      rightThumbMetacarpal: [-12, -10, 0]
      rightThumbProximal: [0, -6, 0]
      rightThumbDistal: [0, -6, 0]

  hand_open:
    handed: true
    pose:
      rightIndex: [-2, 6, 4]
      rightMiddle: [0, 7, 4]
      rightRing: [2, 8, 4]
      rightLittle: [3, 8, 4]
      rightThumbMetacarpal: [-16, 0, 0]
      rightThumbProximal: [0, 0, 0]
      rightThumbDistal: [0, 0, 0]

  hand_on_floor: {about: With the thumb out of the way., handed: true, base: hand_open, pose: {rightThumbMetacarpal: [-36, 0, 0]}}

  hand_closed:
    handed: true
    pose:
      rightIndex: [55, 70, 40]
      rightMiddle: [62, 74, 42]
      rightRing: [66, 76, 42]
      rightLittle: [70, 76, 42]
      rightThumbMetacarpal: [42, -12, 0]
      rightThumbProximal: [10, -18, 10]
      rightThumbDistal: [10, -28, 14]

  hand_loose:
    handed: true
    pose:
      rightIndex: [32, 52, 28]
      rightMiddle: [42, 60, 32]
      rightRing: [50, 64, 34]
      rightLittle: [56, 66, 34]
      rightThumbMetacarpal: [28, -14, 0]
      rightThumbProximal: [4, -12, 4]
      rightThumbDistal: [4, -16, 6]

  hand_over:
    about: On top of something narrow, such as a receiver or the back of a chair.
    handed: true
    duration: 0.25
    pose: {rightFingers: [4, 16, 10], rightThumbMetacarpal: [-30, -14, -6], rightThumbProximal: [0, -8, 0], rightThumbDistal: [0, -8, 0]}

  hand_on_bar:
    handed: true
    duration: 0.25
    pose: {rightFingers: [36, 58, 34], rightThumbMetacarpal: [-22, 4, 0], rightThumbProximal: [0, -6, 0], rightThumbDistal: [0, -8, 0]}

  hand_on_side:
    about: Pressed to the side of something large.
    handed: true
    duration: 0.2
    pose: {rightFingers: [-12, 3, 2], rightThumbMetacarpal: [-30, 0, -4], rightThumbProximal: [0, -4, 0], rightThumbDistal: [0, -4, 0]}

  hand_on_handle:
    about: Hooked over a bar.
    handed: true
    duration: 0.25
    pose: {rightFingers: [22, 54, 28], rightThumbMetacarpal: [-10, -14, -6], rightThumbProximal: [0, -8, 0], rightThumbDistal: [0, -8, 0]}

  hand_flat:
    about: On something flat that lies on a surface.
    handed: true
    duration: 0.2
    pose:
      rightIndex: [-9, 2, 0]
      rightMiddle: [-9, 2, 0]
      rightRing: [-9, 2, 0]
      rightLittle: [-9, 2, 0]
      rightThumbMetacarpal: [-26, -8, -4]
      rightThumbProximal: [0, -6, 0]
      rightThumbDistal: [0, -6, 0]

  hand_pinch:
    about: With something flat between fingers and thumb.
    handed: true
    pose:
      rightIndex: [8, 8, 4]
      rightMiddle: [8, 8, 4]
      rightRing: [9, 8, 4]
      rightLittle: [10, 8, 4]
      rightThumbMetacarpal: [50, -22, 0]
      rightThumbProximal: [0, -14, -10]
      rightThumbDistal: [0, -8, -14]

  hand_tip_pinch:
    about: The tips of the fingers and the thumb together.
    handed: true
    pose:
      rightIndex: [36, 36, 14]
      rightMiddle: [36, 38, 14]
      rightRing: [38, 42, 16]
      rightLittle: [38, 44, 16]
      rightThumbMetacarpal: [20, -24, 0]
      rightThumbProximal: [0, -10, 0]
      rightThumbDistal: [0, -8, 0]

  hand_on_pen:
    about: Picking up something thin.
    handed: true
    duration: 0.22
    pose:
      rightIndex: [16, 20, 8]
      rightMiddle: [14, 18, 8]
      rightRing: [12, 16, 8]
      rightLittle: [10, 14, 6]
      rightThumbMetacarpal: [-14, -16, 0]
      rightThumbProximal: [0, -6, 0]
      rightThumbDistal: [0, -6, 0]

  hand_writing:
    handed: true
    pose:
      rightIndex: [36, 36, 14]
      rightMiddle: [48, 48, 20]
      rightRing: [62, 72, 36]
      rightLittle: [68, 76, 40]
      rightThumbMetacarpal: [34, -14, 0]
      rightThumbProximal: [4, -12, 6]
      rightThumbDistal: [4, -14, 8]

  hand_on_receiver:
    handed: true
    duration: 0.25
    pose:
      rightIndex: [22, 46, 24]
      rightMiddle: [30, 50, 26]
      rightRing: [36, 50, 26]
      rightLittle: [40, 48, 24]
      rightThumbMetacarpal: [26, -8, 0]
      rightThumbProximal: [4, -8, 6]
      rightThumbDistal: [4, -10, 8]

  hand_on_cup:
    handed: true
    duration: 0.25
    pose:
      rightIndex: [24, 40, 26]
      rightMiddle: [28, 42, 26]
      rightRing: [28, 40, 26]
      rightLittle: [24, 32, 22]
      rightThumbMetacarpal: [58, -14, 0]
      rightThumbProximal: [6, -6, 6]
      rightThumbDistal: [6, -10, 8]

  hand_round:
    about: Over something of no known shape.
    handed: true
    duration: 0.25
    pose: {rightFingers: [30, 38, 22], rightThumbMetacarpal: [34, -6, 0], rightThumbProximal: [3, -10, 2], rightThumbDistal: [3, -12, 2]}

  hand_cradling:
    about: Along the face of something flat, with the fingertips round its edge.
    handed: true
    pose: {rightFingers: [6, 62, 36], rightThumbMetacarpal: [-14, -14, 0], rightThumbProximal: [0, -8, 0], rightThumbDistal: [0, -8, 0]}

  hand_hooked:
    about: With a handle hanging in the fingers.
    handed: true
    pose: {rightFingers: [42, 78, 48], rightThumbMetacarpal: [26, -18, 0], rightThumbProximal: [4, -14, 3], rightThumbDistal: [4, -18, 3]}

  hand_pointing:
    handed: true
    pose:
      rightIndex: [4, 4, 2]
      rightMiddle: [66, 84, 44]
      rightRing: [72, 86, 44]
      rightLittle: [76, 86, 44]
      rightThumbMetacarpal: [40, -16, 0]
      rightThumbProximal: [8, -16, 10]
      rightThumbDistal: [8, -24, 12]

  hand_shaking:
    about: Round another's hand.
    base: hand_open
    handed: true
    pose: {rightFingers: [14, 42, 34]}
