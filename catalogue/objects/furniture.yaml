# An object's origin is the middle of its underside. Its front, the user's side, is +Z.
format: 1
objects:
  furniture:
    about: Anything that stays where it is put.

  desk:
    is: furniture
    about: An office desk for one.
    plausible:
      - {level: [0.66, 0.84], long_side: [0.6, 6], short_side: [0.38, 2.4]}
      - {level: [0.95, 1.25], long_side: [0.5, 4], short_side: [0.38, 0.92]}  # to stand at
      - {level: [0.45, 0.66], long_side: [0.5, 1.6], short_side: [0.38, 0.9]}  # a child's
    parts:
      - {shape: box, size: [1.5, 0.025, 0.7], at: [0, 0.7275, 0], colour: "#c49a6c"}
      # A steel frame at each end and a panel at the back leave the knees free.
      - {shape: box, size: [0.04, 0.715, 0.04], at: [0.7, 0.3575, 0.3], mirror: true, colour: &frame "#4a4f57"}
      - {shape: box, size: [0.04, 0.715, 0.04], at: [0.7, 0.3575, -0.3], mirror: true, colour: *frame}
      - {shape: box, size: [0.04, 0.04, 0.56], at: [0.7, 0.695, 0], mirror: true, colour: *frame}
      - {shape: box, size: [0.04, 0.03, 0.56], at: [0.7, 0.015, 0], mirror: true, colour: *frame}
      - {shape: box, size: [1.36, 0.3, 0.015], at: [0, 0.565, -0.3], colour: "#b9bcc0"}
    surfaces: [{at: [0, 0.74, 0], size: [1.5, 0.7]}]
    spots:
      work: [0, 0.74, 0.17]
      pen: [0.19, 0.74, 0.04]
      phone: [-0.40, 0.74, 0.08]
      cup: [0.40, 0.74, 0.16]
      tray: [0.40, 0.74, -0.09]
      side: [-0.10, 0.74, -0.16]
      back: [0, 0.74, -0.305]
      corner: [0.62, 0.74, -0.23]
    places: [{at: [0, 0.52], facing: 180}]
    slots: {front: {use: stand, ways_in: [[0.58, 0.68], [-0.58, 0.68]]}}

  table:
    is: furniture
    about: A table with a place on each long side.
    plausible:
      - {level: [0.66, 0.84], long_side: [0.4, 8], short_side: [0.35, 2.4]}
      - {level: [0.84, 1.2], long_side: [0.5, 4], short_side: [0.38, 0.92]}  # at a bar, or a workbench
      - {level: [0.39, 0.66], long_side: [0.35, 1.6], short_side: [0.3, 1.1]}  # a coffee table, or a child's
    parts:
      - {shape: box, size: [1.2, 0.03, 0.8], round: 0.006, at: [0, 0.735, 0], colour: "#a9774b"}
      - {shape: box, size: [0.05, 0.72, 0.05], at: [0.535, 0.36, 0.335], mirror: true, colour: &legs "#8a5d38"}
      - {shape: box, size: [0.05, 0.72, 0.05], at: [0.535, 0.36, -0.335], mirror: true, colour: *legs}
      - {shape: box, size: [0.025, 0.06, 0.62], at: [0.535, 0.69, 0], mirror: true, colour: *legs}
    surfaces: [{at: [0, 0.75, 0], size: [1.2, 0.8]}]
    places:
      - {at: [0, 0.57], facing: 180}
      - {at: [0, -0.57], facing: 0}
    slots: {front: {use: stand, ways_in: [[0, 0.73], [0, -0.73], [0.93, 0], [-0.93, 0]]}}

  shelf:
    is: furniture
    about: A bookcase with two free boards.
    plausible:
      - {height: [1.3, 2.7], long_side: [0.35, 8], short_side: [0.18, 0.8]}
      - {height: [0.5, 1.3], long_side: [0.35, 5], short_side: [0.18, 0.65]}
      - {height: [0.01, 0.5], long_side: [0.5, 3], short_side: [0.1, 0.55]}  # on a wall
    parts:
      - {shape: box, size: [0.025, 1.8, 0.34], at: [0.4875, 0.9, 0], mirror: true, colour: &wood "#b58a5a"}
      - {shape: box, size: [0.95, 1.8, 0.01], at: [0, 0.9, -0.165], colour: "#96704a"}
      - {shape: box, size: [0.95, 0.16, 0.32], at: [0, 0.08, 0], colour: *wood}
      - {shape: box, size: [0.95, 0.025, 0.33], at: [0, 0.6375, 0.005], colour: *wood}
      - {shape: box, size: [0.95, 0.025, 0.33], at: [0, 1.0375, 0.005], colour: *wood}
      - {shape: box, size: [0.95, 0.025, 0.33], at: [0, 1.4575, 0.005], colour: *wood}
      - {shape: box, size: [0.95, 0.025, 0.33], at: [0, 1.7875, 0.005], colour: *wood}
      # Books on the top board
      - {shape: box, size: [0.04, 0.25, 0.18], at: [-0.453, 1.595, 0.02], colour: &red "#9c3d35"}
      - {shape: box, size: [0.03, 0.22, 0.16], at: [-0.416, 1.58, 0.02], colour: &paper "#e6dfcc"}
      - {shape: box, size: [0.05, 0.26, 0.19], at: [-0.374, 1.6, 0.02], colour: &blue "#35577d"}
      - {shape: box, size: [0.035, 0.23, 0.17], at: [-0.33, 1.585, 0.02], colour: &green "#4d7357"}
      - {shape: box, size: [0.045, 0.21, 0.16], at: [-0.288, 1.575, 0.02], colour: &ochre "#cfa144"}
      - {shape: box, size: [0.03, 0.24, 0.17], at: [-0.249, 1.59, 0.02], colour: *blue}
      - {shape: box, size: [0.035, 0.24, 0.17], at: [-0.181, 1.589, 0.02], rotation: [0, 0, 18], colour: *red}
      - {shape: box, size: [0.26, 0.04, 0.19], at: [0.27, 1.49, 0.03], colour: *green}
      - {shape: box, size: [0.23, 0.03, 0.17], at: [0.26, 1.525, 0.03], rotation: [0, 6, 0], colour: *paper}
      - {shape: box, size: [0.21, 0.035, 0.16], at: [0.28, 1.5575, 0.03], rotation: [0, -5, 0], colour: *red}
      # Labelled binders and an archive box on the bottom one
      - {shape: box, size: [0.07, 0.32, 0.28], at: [0.436, 0.32, 0], colour: *blue}
      - {shape: box, size: [0.07, 0.32, 0.28], at: [0.36, 0.32, 0], colour: *blue}
      - {shape: box, size: [0.07, 0.32, 0.28], at: [0.284, 0.32, 0], colour: *red}
      - {shape: box, size: [0.07, 0.32, 0.28], at: [0.208, 0.32, 0], colour: *green}
      - {shape: box, size: [0.07, 0.32, 0.28], at: [0.132, 0.32, 0], colour: *ochre}
      - &label {shape: box, size: [0.044, 0.13, 0.004], at: [0.436, 0.38, 0.141], colour: *paper}
      - {<<: *label, at: [0.36, 0.38, 0.141]}
      - {<<: *label, at: [0.284, 0.38, 0.141]}
      - {<<: *label, at: [0.208, 0.38, 0.141]}
      - {<<: *label, at: [0.132, 0.38, 0.141]}
      - {shape: box, size: [0.33, 0.2, 0.27], at: [-0.26, 0.26, 0], colour: *paper}
      - {shape: box, size: [0.345, 0.04, 0.285], at: [-0.26, 0.36, 0], colour: *blue}
    surfaces:
      - {at: [0, 1.05, 0.005], size: [0.95, 0.33]}
      - {at: [0, 0.65, 0.005], size: [0.95, 0.33]}
    slots: {front: {use: stand, ways_in: [[0, 0.55]]}}

  cabinet:
    is: furniture
    about: A filing cabinet with three drawers.
    plausible: [{height: [0.48, 2.4], long_side: [0.3, 4], short_side: [0.25, 0.85]}]
    parts:
      - {shape: box, size: [0.46, 0.98, 0.54], round: 0.008, at: [0, 0.53, -0.02], colour: "#8f979e"}
      - {shape: box, size: [0.43, 0.04, 0.5], at: [0, 0.02, -0.02], colour: &dark "#3a3e44"}
      - &drawer {shape: box, size: [0.42, 0.295, 0.016], at: [0, 0.215, 0.256], colour: "#b0b7bd"}
      - {<<: *drawer, at: [0, 0.53, 0.256]}
      - {<<: *drawer, at: [0, 0.845, 0.256]}
      - &handle
        shape: tube
        radius: 0.006
        sides: 6
        points: [[-0.07, 0, 0], [-0.06, 0, 0.022], [0.06, 0, 0.022], [0.07, 0, 0]]
        at: [0, 0.23, 0.262]
        colour: *dark
      - {<<: *handle, at: [0, 0.545, 0.262]}
      - {<<: *handle, at: [0, 0.86, 0.262]}
      - &card {shape: box, size: [0.09, 0.04, 0.004], at: [0, 0.3, 0.265], colour: "#f2f0e8"}
      - {<<: *card, at: [0, 0.615, 0.265]}
      - {<<: *card, at: [0, 0.93, 0.265]}
    surfaces: [{at: [0, 1.02, -0.02], size: [0.44, 0.52]}]
    slots: {front: {use: stand, ways_in: [[0, 0.62]]}}

  box:
    is: furniture
    about: A plain box, to be sized into a plinth, a counter or a wall.
    any_size: true
    parts: [{shape: box, size: [0.5, 0.5, 0.5], at: [0, 0.25, 0], colour: "#c4bfb5"}]
    surfaces: [{at: [0, 0.5, 0], size: [0.5, 0.5]}]
    slots: {front: {use: stand, ways_in: [[0, 0.58], [0, -0.58], [0.58, 0], [-0.58, 0]]}}

  wall:
    is: furniture
    about: Three metres of wall, along X.
    any_size: true
    parts:
      - {shape: box, size: [3, 2.4, 0.12], at: [0, 1.3, 0], colour: "#e3ded3"}
      - {shape: box, size: [3, 0.1, 0.14], at: [0, 0.05, 0], colour: "#9a948a"}
    slots: {front: {use: stand, ways_in: [[0, 0.5], [0, -0.5]]}}

  obstacle:
    is: furniture
    about: Anything that is only in the way. It takes its shape from a model or a set.
    any_size: true

  drawers:
    is: furniture
    about: A chest of three drawers.
    plausible: [{height: [0.45, 1.5], long_side: [0.35, 2], short_side: [0.28, 0.7]}]
    parts:
      - {shape: box, size: [0.84, 0.03, 0.48], round: 0.006, at: [0, 0.985, 0.01], colour: &walnut "#8a6242"}
      - {shape: box, size: [0.02, 0.97, 0.44], at: [0.39, 0.485, 0], mirror: true, colour: *walnut}
      - {shape: box, size: [0.76, 0.87, 0.01], at: [0, 0.535, -0.215], colour: *walnut}
      - {shape: box, size: [0.76, 0.09, 0.42], at: [0, 0.145, 0.01], colour: *walnut}
    surfaces: [{at: [0, 1.0, 0.01], size: [0.82, 0.46]}]
    slots: {front: {use: stand, ways_in: [[0, 0.62]]}}
    joints:
      top:
        type: slide
        at: [0, 0.77, 0.22]
        range: 0.32
        parts:
          - {shape: box, size: [0.78, 0.19, 0.02], at: [0, 0.865, 0.23], colour: &oak "#a87c55"}
          - {shape: box, size: [0.74, 0.01, 0.42], at: [0, 0.785, 0.01], colour: &pine "#d9c39c"}
          - {shape: box, size: [0.01, 0.14, 0.42], at: [0.365, 0.86, 0.01], mirror: true, colour: *pine}
          - {shape: box, size: [0.72, 0.14, 0.01], at: [0, 0.86, -0.195], colour: *pine}
        handle:
          at: [0, 0.89, 0.28]
          parts:
            - &pull {shape: tube, radius: 0.007, sides: 6, at: [0, 0.89, 0.24], colour: *dark,
                     points: [[-0.08, 0, 0], [-0.07, 0, 0.04], [0.07, 0, 0.04], [0.08, 0, 0]]}
        inside: [{at: [0, 0.79, 0.06], size: [0.62, 0.26]}]
      middle:
        type: slide
        at: [0, 0.49, 0.22]
        range: 0.32
        parts:
          - {shape: box, size: [0.78, 0.27, 0.02], at: [0, 0.625, 0.23], colour: *oak}
          - {shape: box, size: [0.74, 0.01, 0.42], at: [0, 0.505, 0.01], colour: *pine}
          - {shape: box, size: [0.01, 0.14, 0.42], at: [0.365, 0.58, 0.01], mirror: true, colour: *pine}
          - {shape: box, size: [0.72, 0.14, 0.01], at: [0, 0.58, -0.195], colour: *pine}
        handle:
          at: [0, 0.69, 0.28]
          parts:
            - {<<: *pull, at: [0, 0.69, 0.24]}
        inside: [{at: [0, 0.51, 0.06], size: [0.62, 0.26]}]
      bottom:
        type: slide
        at: [0, 0.2, 0.22]
        range: 0.32
        parts:
          - {shape: box, size: [0.78, 0.28, 0.02], at: [0, 0.34, 0.23], colour: *oak}
          - {shape: box, size: [0.74, 0.01, 0.42], at: [0, 0.215, 0.01], colour: *pine}
          - {shape: box, size: [0.01, 0.14, 0.42], at: [0.365, 0.29, 0.01], mirror: true, colour: *pine}
          - {shape: box, size: [0.72, 0.14, 0.01], at: [0, 0.29, -0.195], colour: *pine}
        handle:
          at: [0, 0.41, 0.28]
          parts:
            - {<<: *pull, at: [0, 0.41, 0.24]}
        inside: [{at: [0, 0.22, 0.06], size: [0.62, 0.26]}]
