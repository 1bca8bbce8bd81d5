# Each prop is modelled as it lies at rest.
format: 1
objects:
  prop:
    about: Anything that can be picked up.
    portable: true

  phone:
    is: prop
    about: A telephone's receiver, lying face down. It comes with its base.
    plausible: [{longest: [0.1, 0.3]}]
    parts:
      - shape: tube
        radius: 0.0105
        sides: 10
        stretch: [1.5, 1, 1]
        points: [[0, 0.018, -0.082], [0, 0.03, -0.058], [0, 0.036, -0.025], [0, 0.036, 0.025], [0, 0.03, 0.058], [0, 0.018, 0.082]]
        colour: &plastic "#24262a"
      - &cup
        shape: lathe
        profile: [[0.023, 0], [0.026, 0.004], [0.026, 0.014], [0.021, 0.026], [0.011, 0.033], [0, 0.035]]
        at: [0, 0, -0.074]
        colour: *plastic
      - {<<: *cup, at: [0, 0, 0.074]}
    points:
      earpiece: [0, 0, -0.074]
      mouthpiece: [0, 0, 0.074]
    holder: {type: phone-base, at: [-0.063, 0.008, 0]}
    prefers: [phone]
    grips: [{at: [0, 0.054, 0], rotation: [0, 135, 0], turns: any, pose: hand_over}]
    holds:
      carry: &receiver {at: [0.004, -0.05, 0.014], rotation: [0, -125, 0], pose: hand_on_receiver}
      call: *receiver
    carried: close

  phone-base:
    is: furniture
    about: A telephone's keypad, and the tray that its receiver lies in.
    parts:
      - {shape: wedge, size: [0.122, 0.06, 0.2], front: 0.02, at: [0.034, 0.03, 0], colour: &case "#4a4e56"}
      - {shape: box, size: [0.068, 0.008, 0.21], at: [-0.061, 0.004, 0], colour: *case}
      - {shape: box, size: [0.092, 0.004, 0.04], at: [0.034, 0.0528, -0.064], rotation: [11.3, 0, 0], colour: "#a9c4a5"}
      - &key {shape: box, size: [0.022, 0.006, 0.016], at: [0.004, 0.0428, -0.014], rotation: [11.3, 0, 0], colour: "#dcdde0"}
      - {<<: *key, at: [0.034, 0.0428, -0.014]}
      - {<<: *key, at: [0.064, 0.0428, -0.014]}
      - {<<: *key, at: [0.004, 0.0372, 0.014]}
      - {<<: *key, at: [0.034, 0.0372, 0.014]}
      - {<<: *key, at: [0.064, 0.0372, 0.014]}
      - {<<: *key, at: [0.004, 0.0316, 0.042]}
      - {<<: *key, at: [0.034, 0.0316, 0.042]}
      - {<<: *key, at: [0.064, 0.0316, 0.042]}
      - {<<: *key, at: [0.004, 0.026, 0.07]}
      - {<<: *key, at: [0.034, 0.026, 0.07]}
      - {<<: *key, at: [0.064, 0.026, 0.07]}
    points: {keypad: [0.034, 0.04, 0.014]}
    prefers: [phone]

  pen:
    is: prop
    about: A ballpoint pen.
    plausible: [{longest: [0.08, 0.22]}]
    parts:
      - &barrel
        shape: lathe
        sides: 8
        profile: [[0.004, -0.07], [0.005, -0.066], [0.005, 0.054]]
        rotation: [90, 0, 0]
        at: [0, 0.005, 0]
        colour: "#1f3f8f"
      - {<<: *barrel, profile: [[0.005, 0.054], [0.0006, 0.07]], colour: &steel "#c5c8cc"}
      - {shape: box, size: [0.0025, 0.002, 0.036], at: [0, 0.0105, -0.046], colour: *steel}
    points: {tip: [0, 0.005, 0.07]}
    dominant_hand: true
    prefers: [pen]
    grips: [{at: [0, 0.018, 0], rotation: [-2, 0, 0], turns: any, pose: hand_on_pen}]
    holds:
      carry: &writing {at: [0.036, -0.03, 0.036], rotation: [42, -24, 0], pose: hand_writing}
      write: *writing
    carried: low

  sheet:
    is: prop
    about: A sheet of ruled A4 paper.
    plausible: [{longest: [0.12, 0.45]}]
    parts:
      - {shape: box, size: [0.21, 0.0012, 0.297], at: [0, 0.0006, 0], colour: "#f7f6f0"}
      - &line {shape: box, size: [0.17, 0.0003, 0.0015], at: [0, 0.00135, -0.1], colour: "#c3d0e0"}
      - {<<: *line, at: [0, 0.00135, -0.072]}
      - {<<: *line, at: [0, 0.00135, -0.044]}
      - {<<: *line, at: [0, 0.00135, -0.016]}
      - {<<: *line, at: [0, 0.00135, 0.012]}
      - {<<: *line, at: [0, 0.00135, 0.04]}
      - {<<: *line, at: [0, 0.00135, 0.068]}
      - {<<: *line, at: [0, 0.00135, 0.096]}
      - {<<: *line, at: [0, 0.00135, 0.124]}
    facts: [blank]
    prefers: [work, tray, side]
    grips:
      - {at: [0, 0.009, 0.14], rotation: [10, 180, 0], turns: half, pose: hand_flat}
      - {at: [-0.1, 0.009, 0], rotation: [10, 90, 0], turns: half, pose: hand_flat}
    holds:
      carry: {at: [0, -0.012, 0.15], rotation: [0, 180, 0], pose: hand_pinch}
      read: {at: [0, -0.008, 0.15], rotation: [0, 180, 180], pose: hand_pinch}
    carried: side

  folder:
    is: prop
    about: A folder full of papers, with its spine at -X.
    plausible: [{longest: [0.22, 0.42]}]
    parts:
      - {shape: box, size: [0.24, 0.003, 0.32], at: [0, 0.0015, 0], colour: &card "#d9a441"}
      - {shape: box, size: [0.24, 0.003, 0.32], at: [0, 0.023, 0], colour: *card}
      - {shape: box, size: [0.004, 0.0185, 0.32], at: [-0.118, 0.01225, 0], colour: *card}
      - {shape: box, size: [0.228, 0.0185, 0.305], at: [-0.002, 0.01225, 0], colour: &paper "#f7f6f0"}
      - {shape: box, size: [0.12, 0.0005, 0.055], at: [0, 0.02475, -0.08], colour: *paper}
    prefers: [side, tray]
    grips:
      - {at: [0, 0.031, 0.15], rotation: [10, 180, 0], turns: half, pose: hand_flat}
      - {at: [-0.11, 0.031, 0], rotation: [10, 90, 0], turns: half, pose: hand_flat}
    holds:
      carry: {at: [0, -0.034, 0.16], rotation: [0, 180, 0], pose: hand_pinch}
      read: {at: [0, -0.008, 0.16], rotation: [0, 180, 180], pose: hand_pinch}
    carried: [side, side, chest, forearm]
    facts: [readable]

  book:
    is: prop
    about: A hardback, with its spine at -X.
    plausible: [{longest: [0.12, 0.38]}]
    parts:
      - {shape: box, size: [0.15, 0.003, 0.23], at: [0.003, 0.0015, 0], colour: &cover "#8c2f33"}
      - {shape: box, size: [0.15, 0.003, 0.23], at: [0.003, 0.0305, 0], colour: *cover}
      - {shape: cylinder, radius: 0.016, height: 0.23, sides: 12, rotation: [90, 0, 0], stretch: [0.375, 1, 1], at: [-0.072, 0.016, 0], colour: *cover}
      - {shape: box, size: [0.145, 0.026, 0.222], at: [0.0015, 0.016, 0], colour: "#efe8d4"}
      - {shape: box, size: [0.09, 0.0005, 0.03], at: [0.003, 0.03225, -0.05], colour: "#d8b765"}
    prefers: [side, tray]
    grips:
      - {at: [0, 0.038, 0.105], rotation: [10, 180, 0], turns: half, pose: hand_flat}
      - {at: [-0.065, 0.038, 0], rotation: [10, 90, 0], turns: half, pose: hand_flat}
    holds:
      carry: {at: [0, -0.041, 0.115], rotation: [0, 180, 0], pose: hand_pinch}
      read: {at: [0, -0.008, 0.115], rotation: [0, 180, 180], pose: hand_pinch}
    carried: [side, side, chest, forearm]
    facts: [readable]

  cup:
    is: prop
    about: A mug of coffee, with its handle at -Z.
    plausible: [{longest: [0.055, 0.19]}]
    parts:
      - shape: lathe
        sides: 20
        profile: [[0.035, 0], [0.04, 0.006], [0.04, 0.093], [0.038, 0.095], [0.036, 0.093], [0.036, 0.01]]
        colour: &china "#d8574a"
      - shape: tube
        radius: 0.005
        points: [[0, 0.076, -0.038], [0, 0.078, -0.055], [0, 0.068, -0.067], [0, 0.048, -0.068], [0, 0.031, -0.057], [0, 0.022, -0.038]]
        colour: *china
      - {shape: cylinder, radius: 0.0365, height: 0.004, sides: 20, at: [0, 0.076, 0], colour: "#3a2216"}
    points: {rim: [0, 0.095, 0]}
    prefers: [cup]
    grips:
      - {at: [-0.042, 0.07, -0.012], rotation: [20, 0, 90], turns: any, pose: hand_on_cup}
      - {at: [-0.042, 0.058, -0.012], rotation: [-12, 0, 90], turns: any, pose: hand_on_cup}
    holds:
      carry: {at: [-0.052, -0.042, 0.014], rotation: [0, 0, -90], pose: hand_on_cup}
    carried: level

  bag:
    is: prop
    about: A briefcase, standing with its handle up.
    plausible: [{longest: [0.2, 0.6]}]
    parts:
      - {shape: box, size: [0.38, 0.27, 0.09], round: 0.015, at: [0, 0.135, 0], colour: "#6b4630"}
      - shape: tube
        radius: 0.008
        points: [[-0.068, 0.268, 0], [-0.064, 0.305, 0], [-0.05, 0.32, 0], [0.05, 0.32, 0], [0.064, 0.305, 0], [0.068, 0.268, 0]]
        colour: "#3d281c"
    grips: [{at: [0, 0.335, -0.03], rotation: [20, 0, 0], turns: half, pose: hand_on_handle}]
    carried: hanging
