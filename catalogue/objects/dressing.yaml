# Things that furnish a room and are never picked up.
format: 1
objects:
  monitor:
    is: furniture
    about: A computer screen for a desk.
    parts:
      - {shape: box, size: [0.54, 0.33, 0.02], round: 0.006, at: [0, 0.275, 0.012], colour: &case "#26282c"}
      - {shape: box, size: [0.05, 0.28, 0.02], at: [0, 0.145, -0.008], colour: *case}
      - {shape: box, size: [0.28, 0.012, 0.08], round: 0.005, at: [0, 0.006, 0], colour: *case}
      - {shape: box, size: [0.516, 0.296, 0.002], at: [0, 0.28, 0.023], colour: "#5d87b0"}
      - {shape: box, size: [0.27, 0.22, 0.002], at: [-0.09, 0.285, 0.025], colour: &window "#e9edf1"}
      - {shape: box, size: [0.15, 0.13, 0.002], at: [0.15, 0.33, 0.025], colour: *window}
    prefers: [back]

  lamp:
    is: furniture
    about: A desk lamp.
    parts:
      - {shape: lathe, profile: [[0.07, 0], [0.07, 0.012], [0.015, 0.024]], at: [0, 0, -0.04], colour: &paint "#2f6b5e"}
      - shape: lathe
        profile: [[0, -0.025], [0.058, -0.065], [0.063, -0.065], [0.05, -0.01], [0.024, 0.022], [0.022, 0.055]]
        at: [0, 0.37, 0.04]
        rotation: [-25, 0, 0]
        colour: *paint
      - shape: tube
        radius: 0.006
        points: [[0, 0.02, -0.04], [0, 0.24, -0.1], [0, 0.3, -0.098], [0, 0.355, -0.06], [0, 0.4, 0.02]]
        colour: "#b8bcc2"
      - {shape: ellipsoid, size: [0.05, 0.05, 0.05], sides: 8, at: [0, 0.328, 0.06], colour: "#fff3c4"}
    prefers: [corner]

  plant:
    is: furniture
    about: A pot plant about a metre tall.
    parts:
      - shape: lathe
        profile: [[0.11, 0], [0.148, 0.27], [0.16, 0.27], [0.16, 0.31], [0.14, 0.31], [0.138, 0.27]]
        colour: "#b5683f"
      - {shape: cylinder, radius: 0.139, height: 0.012, at: [0, 0.28, 0], colour: "#3b2b20"}
      - {shape: tube, radius: 0.01, sides: 6, points: [[0, 0.28, 0], [0.008, 0.55, 0], [0, 0.85, 0]], colour: "#5c5230"}
      # Each leaf lies along Z from the stem, and is pitched up and turned about it.
      - &low
        shape: lathe
        sides: 6
        profile: [[0, 0], [0.006, 0.04], [0.042, 0.12], [0.045, 0.19], [0, 0.3]]
        stretch: [1, 0.8, 1]
        at: [0, 0.42, 0]
        rotation: [62, 25, 0]
        mirror: true
        colour: "#35693c"
      - {<<: *low, at: [0, 0.46, 0], rotation: [60, 95, 0]}
      - {<<: *low, at: [0, 0.43, 0], rotation: [64, 150, 0]}
      - &middle {<<: *low, at: [0, 0.58, 0], rotation: [52, 60, 0], colour: "#437f45"}
      - {<<: *middle, at: [0, 0.61, 0], rotation: [50, 125, 0]}
      - {<<: *middle, at: [0, 0.62, 0], rotation: [50, 0, 0], mirror: false}
      - {<<: *middle, at: [0, 0.59, 0], rotation: [52, 180, 0], mirror: false}
      - &high {<<: *low, at: [0, 0.75, 0], rotation: [38, 40, 0], colour: "#5a9650"}
      - {<<: *high, at: [0, 0.77, 0], rotation: [36, 130, 0]}
      - {<<: *high, at: [0, 0.83, 0], rotation: [6, 0, 0], mirror: false}
    slots: {front: {use: stand, ways_in: [[0, 0.6], [0, -0.6], [0.6, 0], [-0.6, 0]]}}
