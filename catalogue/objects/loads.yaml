# Things that take both hands. With no grips listed, the palms go to two opposite sides.
format: 1
objects:
  tray:
    is: prop
    about: A wooden serving tray.
    hands: 2
    plausible: [{long_side: [0.28, 0.7]}]
    parts:
      - {shape: box, size: [0.44, 0.008, 0.31], at: [0, 0.004, 0], colour: &wood "#a9764a"}
      - {shape: box, size: [0.01, 0.032, 0.31], round: 0.004, at: [0.215, 0.016, 0], mirror: true, colour: *wood}
      - &rim {shape: box, size: [0.44, 0.024, 0.01], round: 0.004, at: [0, 0.012, 0.15], colour: *wood}
      - {<<: *rim, at: [0, 0.012, -0.15]}
    surfaces: [{at: [0, 0.008, 0], size: [0.41, 0.28]}]

  crate:
    is: prop
    about: A closed wooden crate. Crates stack.
    hands: 2
    plausible: [{longest: [0.25, 0.75]}]
    parts:
      - {shape: box, size: [0.41, 0.26, 0.29], at: [0, 0.135, 0], colour: "#c9a66b"}
      - {shape: box, size: [0.04, 0.27, 0.3], at: [0.19, 0.135, 0], mirror: true, colour: &dark "#a8834b"}
      - &rail {shape: box, size: [0.34, 0.04, 0.3], at: [0, 0.25, 0], colour: *dark}
      - {<<: *rail, at: [0, 0.02, 0]}
    surfaces: [{at: [0, 0.27, 0], size: [0.42, 0.3]}]
