# A sleeper's feet are towards +Z.
format: 1
objects:
  bed:
    is: furniture
    about: A single bed.
    plausible: [{level: [0.25, 0.72], long_side: [1.85, 2.6], short_side: [0.7, 2.3]}]
    parts:
      - {shape: box, size: [0.94, 0.16, 2.04], round: 0.01, at: [0, 0.22, 0.02], colour: &wood "#8a5d38"}
      - {shape: box, size: [0.94, 0.9, 0.05], round: 0.012, at: [0, 0.45, -1.015], colour: *wood}
      - {shape: box, size: [0.06, 0.14, 0.06], at: [0.43, 0.07, 1.0], mirror: true, colour: *wood}
      - {shape: box, size: [0.92, 0.19, 2.0], round: 0.04, at: [0, 0.395, 0.01], colour: "#7f9cb8"}
      - {shape: box, size: [0.6, 0.08, 0.36], round: 0.036, at: [0, 0.52, -0.77], colour: "#f1eee6"}
    slots:
      mattress: {use: lie, at: [0, 0.49, -0.02], contacts: {head: [0, 0.56, -0.74]}}
      side: {use: stand, ways_in: [[0.85, -0.3], [-0.85, -0.3], [0, 1.45]]}

  double-bed:
    is: bed
    about: A bed for two.
    plausible: [{level: [0.25, 0.72], long_side: [1.85, 2.6], short_side: [1.3, 2.3]}]
    parts:
      - {shape: box, size: [1.62, 0.16, 2.04], round: 0.01, at: [0, 0.22, 0.02], colour: *wood}
      - {shape: box, size: [1.62, 0.9, 0.05], round: 0.012, at: [0, 0.45, -1.015], colour: *wood}
      - {shape: box, size: [0.06, 0.14, 0.06], at: [0.77, 0.07, 1.0], mirror: true, colour: *wood}
      - {shape: box, size: [1.6, 0.19, 2.0], round: 0.04, at: [0, 0.395, 0.01], colour: "#b88f7f"}
      - {shape: box, size: [0.6, 0.08, 0.36], round: 0.036, at: [0.4, 0.52, -0.77], mirror: true, colour: "#f1eee6"}
    slots:
      mattress: {use: lie, at: [0, 0.49, -0.02], capacity: 2, width: 1.6, contacts: {head: [0, 0.56, -0.74]}}
      side: {use: stand, ways_in: [[1.19, -0.3], [-1.19, -0.3], [0, 1.45]]}
