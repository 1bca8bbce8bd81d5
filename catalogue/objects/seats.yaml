# A sitter looks along +Z.
format: 1
objects:
  seat:
    is: furniture
    about: Anything to sit on.
    plausible:
      - {level: [0.38, 0.56], height: [0.38, 1.45], long_side: [0.3, 0.76], short_side: [0.28, 0.73]}
      - {level: [0.3, 0.54], height: [0.58, 1.15], long_side: [0.76, 4], short_side: [0.42, 1.15]}  # an armchair or a sofa
      - {level: [0.34, 0.54], height: [0.34, 1.05], long_side: [0.8, 6], short_side: [0.22, 0.7]}  # a bench
      - {level: [0.34, 0.455], height: [0.6, 1.05], long_side: [1.6, 4], short_side: [1.15, 3]}  # a corner sofa
      - &bar {level: [0.56, 0.88], height: [0.56, 1.3], long_side: [0.28, 0.65], short_side: [0.28, 0.62]}  # at a bar
      - &child {level: [0.25, 0.38], height: [0.25, 0.8], long_side: [0.25, 0.5], short_side: [0.24, 0.45]}  # a child's

  chair:
    is: seat
    about: An armless office chair on castors.
    parts:
      - {shape: box, size: [0.44, 0.065, 0.42], round: 0.028, at: [0, 0.4275, -0.01], colour: &cloth "#3f5f86"}
      - {shape: box, size: [0.4, 0.3, 0.05], round: 0.024, at: [0, 0.731, -0.25], rotation: [-6, 0, 0], colour: *cloth}
      - shape: tube
        radius: 0.014
        sides: 6
        stretch: [2, 1, 1]
        points: [[0, 0.382, -0.05], [0, 0.382, -0.22], [0, 0.4, -0.262], [0, 0.45, -0.275], [0, 0.74, -0.283]]
        colour: &frame "#2b2d31"
      - {shape: box, size: [0.18, 0.035, 0.2], at: [0, 0.38, -0.03], colour: *frame}
      - {shape: cylinder, radius: 0.016, height: 0.16, sides: 6, at: [0, 0.29, -0.03], colour: "#b8bcc2"}
      - {shape: cylinder, radius: 0.034, top_radius: 0.025, height: 0.17, sides: 8, at: [0, 0.15, -0.03], colour: *frame}
      # The base has one spoke straight back, so that none points at the sitter's heels.
      - &spoke
        shape: tube
        radius: 0.015
        sides: 4
        points: [[0, 0.105, 0], [0, 0.068, 0.205]]
        at: [0, 0, -0.02]
        rotation: [0, 180, 0]
        colour: *frame
      - {<<: *spoke, rotation: [0, 108, 0], mirror: true}
      - {<<: *spoke, rotation: [0, 36, 0], mirror: true}
      - &castor
        {shape: cylinder, radius: 0.028, height: 0.036, sides: 8, rotation: [0, 0, 90], at: [0, 0.028, -0.215], colour: "#17181a"}
      - {<<: *castor, at: [0.185, 0.028, -0.08], mirror: true}
      - {<<: *castor, at: [0.115, 0.028, 0.138], mirror: true}
    slots:
      seat: {use: sit, at: [0, 0.46, -0.05], pull: 0.5}
      front: {use: stand, ways_in: [[0, 0.45]]}
    points: {back: [0, 0.88, -0.263]}

  stool:
    is: seat
    about: A wooden stool.
    plausible:
      - {level: [0.38, 0.56], long_side: [0.27, 0.6], short_side: [0.25, 0.6]}
      - {level: [0.3, 0.45], long_side: [0.35, 1.2], short_side: [0.35, 0.9]}  # a pouffe
      - *bar
      - *child
    parts:
      - shape: lathe
        sides: 24
        profile: [[0.165, 0.425], [0.178, 0.433], [0.18, 0.445], [0.176, 0.456], [0.165, 0.46]]
        colour: "#c49a6c"
      - &leg {shape: tube, radius: 0.016, points: [[0.125, 0.002, 0.125], [0.09, 0.43, 0.09]], mirror: true, colour: &legs "#8a5d38"}
      - {<<: *leg, rotation: [0, 90, 0]}
      - &rung {shape: tube, radius: 0.009, sides: 6, points: [[-0.11, 0.19, 0.11], [0.11, 0.19, 0.11]], colour: *legs}
      - {<<: *rung, rotation: [0, 90, 0], mirror: true}
      - {<<: *rung, rotation: [0, 180, 0]}
    slots:
      seat: {use: sit, at: [0, 0.46, -0.02], pull: 0.5}
      front: {use: stand, ways_in: [[0, 0.45]]}

  sofa:
    is: seat
    about: A sofa for three. With a `size`, it seats as many as fit.
    parts:
      - {shape: box, size: [1.96, 0.24, 0.74], round: 0.02, at: [0, 0.19, -0.18], colour: &fabric "#6f8570"}
      - &cushion {shape: box, size: [0.645, 0.14, 0.54], round: 0.04, at: [0, 0.37, -0.06], colour: *fabric}
      - {<<: *cushion, at: [0.65, 0.37, -0.06], mirror: true}
      - &pad {shape: box, size: [0.645, 0.44, 0.15], round: 0.05, at: [0, 0.65, -0.365], rotation: [-12, 0, 0], colour: *fabric}
      - {<<: *pad, at: [0.65, 0.65, -0.365], mirror: true}
      - {shape: box, size: [1.96, 0.72, 0.12], round: 0.03, at: [0, 0.43, -0.52], colour: *fabric}
      - {shape: box, size: [0.16, 0.53, 0.77], round: 0.05, at: [1.06, 0.335, -0.195], mirror: true, colour: *fabric}
      - &foot {shape: cylinder, radius: 0.02, top_radius: 0.028, height: 0.07, sides: 8, at: [1.04, 0.035, 0.11], mirror: true, colour: *legs}
      - {<<: *foot, at: [1.04, 0.035, -0.5]}
    slots:
      seat: {use: sit, at: [0, 0.44, -0.05], width: 1.95}
