format: 1
objects:
  cafe-table:
    is: table
    about: A small table for two.
    parts:
      - {shape: box, size: [0.96, 0.03, 0.8], round: 0.012, at: [0, 0.735, 0], colour: "#e8e2d6"}
      - {shape: cylinder, radius: 0.016, height: 0.72, sides: 8, at: [0.44, 0.36, 0.3], mirror: true, colour: &iron "#2b2d31"}
      - {shape: cylinder, radius: 0.016, height: 0.72, sides: 8, at: [0.44, 0.36, -0.3], mirror: true, colour: *iron}
    surfaces: [{at: [0, 0.75, 0], size: [0.96, 0.8]}]
    slots: {front: {use: stand, ways_in: [[0.82, 0], [-0.82, 0]]}}

  cafe-chair:
    is: chair
    about: A wooden chair.
    parts:
      - {shape: box, size: [0.42, 0.04, 0.41], round: 0.016, at: [0, 0.44, -0.015], colour: &wood "#8a5d38"}
      - {shape: box, size: [0.4, 0.16, 0.025], round: 0.01, at: [0, 0.8, -0.257], rotation: [-6, 0, 0], colour: *wood}
      - {shape: tube, radius: 0.014, sides: 6, points: [[0.19, 0.001, -0.25], [0.19, 0.44, -0.22], [0.19, 0.8, -0.275]], mirror: true, colour: *iron}
      - {shape: tube, radius: 0.014, sides: 6, points: [[0.19, 0.0003, 0.13], [0.18, 0.43, 0.12]], mirror: true, colour: *iron}

  counter:
    is: furniture
    about: A serving counter. Customers queue at its front, and staff stand behind it.
    plausible: [{level: [0.8, 1.2], long_side: [0.4, 12], short_side: [0.3, 1.3]}]
    parts:
      - {shape: box, size: [3.2, 0.9, 0.4], at: [0, 0.45, 0], colour: "#5b3d2a"}
      - {shape: box, size: [3.3, 0.04, 0.5], round: 0.008, at: [0, 0.92, 0], colour: "#d9d2c3"}
      - {shape: box, size: [0.5, 0.4, 0.36], round: 0.02, at: [-1.35, 1.14, 0], colour: "#b8bcc2"}
      - {shape: wedge, size: [0.3, 0.2, 0.28], front: 0.08, rotation: [0, 180, 0], at: [1.4, 1.04, 0], colour: *iron}
    surfaces: [{at: [0, 0.94, 0], size: [2.1, 0.5]}]
    slots: {front: {use: stand, ways_in: [[0, 0.58]], queue: true}}
