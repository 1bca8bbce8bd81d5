# Doors, windows and what is walked on. Stairs and ramps rise towards -Z, so their foot is at the front.
format: 1
objects:
  door:
    is: furniture
    about: A swing door in its frame, for a gap 1.2 m wide in a wall along X.
    plausible:
      - {height: [1.8, 2.6], long_side: [0.58, 1.3]}
      - {height: [1.95, 2.7], long_side: [1.3, 2.2]}  # a double door
    parts:
      - {shape: box, size: [1.0, 2.06, 0.04], at: [0.52, 1.03, 0], colour: "#a9774b"}
      - {shape: box, size: [0.14, 0.36, 0.046], at: [0.88, 1.15, 0], colour: "#c5c8cc"}
      - {shape: box, size: [0.4, 0.5, 0.044], at: [0.52, 1.62, 0], colour: "#bcd6e2"}
    points: {plate: [0.76, 1.15, 0.02]}
    joints:
      leaf:
        type: hinge
        range: [-92, 92]
        handle:
          at: [0.86, 1.03, 0.068]
          parts:
            - {shape: tube, radius: 0.009, colour: "#6f7378",
               points: [[0.8, 1.03, 0.068], [0.925, 1.03, 0.068], [0.925, 1.03, -0.068], [0.8, 1.03, -0.068]]}
    holder: {type: door-frame, at: [-0.52, 0, 0]}
    slots: {front: {use: stand, ways_in: [[0.52, 0.75], [0.52, -0.75]]}}

  door-frame:
    is: furniture
    hollow: true
    parts:
      - {shape: box, size: [0.07, 2.08, 0.16], at: [0.565, 1.04, 0], mirror: true, colour: &paint "#f0ede6"}
      - {shape: box, size: [1.2, 0.42, 0.16], at: [0, 2.29, 0], colour: *paint}

  window:
    is: furniture
    about: A window, to stand against a wall.
    parts:
      - {shape: box, size: [1.5, 1.3, 0.03], at: [0, 1.6, 0], colour: "#a9d0ea"}
      - {shape: box, size: [0.06, 1.3, 0.06], at: [0.75, 1.6, 0], mirror: true, colour: *paint}
      - {shape: box, size: [0.05, 1.3, 0.05], at: [0, 1.6, 0], colour: *paint}
      - {shape: box, size: [1.56, 0.06, 0.06], at: [0, 2.27, 0], colour: *paint}
      - {shape: box, size: [1.6, 0.05, 0.12], at: [0, 0.93, 0.02], colour: *paint}
      - {shape: box, size: [1.2, 0.7, 0.06], at: [0, 0.45, 0], colour: "#d9d6cf"}
      - {shape: box, size: [0.04, 0.1, 0.04], at: [0.55, 0.05, 0], mirror: true, colour: "#d9d6cf"}
    slots: {front: {use: stand, ways_in: [[0, 0.6], [0.65, 0.6], [-0.65, 0.6]]}}

  stairs:
    is: furniture
    about: Six steps up to 1.02 m, 1.4 m wide and 1.8 m deep.
    walkable: true
    any_size: true
    parts:
      - {shape: box, size: [1.4, 0.17, 0.3], at: [0, 0.085, 0.75], colour: &stone "#b9b4aa"}
      - {shape: box, size: [1.4, 0.34, 0.3], at: [0, 0.17, 0.45], colour: *stone}
      - {shape: box, size: [1.4, 0.51, 0.3], at: [0, 0.255, 0.15], colour: *stone}
      - {shape: box, size: [1.4, 0.68, 0.3], at: [0, 0.34, -0.15], colour: *stone}
      - {shape: box, size: [1.4, 0.85, 0.3], at: [0, 0.425, -0.45], colour: *stone}
      - {shape: box, size: [1.4, 1.02, 0.3], at: [0, 0.51, -0.75], colour: *stone}

  ramp:
    is: furniture
    about: Up to 1.02 m, 1.6 m wide and 6 m deep.
    walkable: true
    any_size: true
    parts: [{shape: wedge, size: [1.6, 1.02, 6], at: [0, 0.51, 0], colour: *stone}]

  platform:
    is: furniture
    about: A raised floor, 1.02 m high and 4 m square.
    walkable: true
    any_size: true
    parts: [{shape: box, size: [4, 1.02, 4], at: [0, 0.51, 0], colour: *stone}]

  staircase:
    is: furniture
    about: Sixteen steps up to 2.8 m, 1.4 m wide and 4.8 m deep.
    walkable: true
    any_size: true
    parts:
      - {shape: box, size: [1.4, 0.175, 0.3], at: [0, 0.0875, 2.25], colour: *stone}
      - {shape: box, size: [1.4, 0.350, 0.3], at: [0, 0.1750, 1.95], colour: *stone}
      - {shape: box, size: [1.4, 0.525, 0.3], at: [0, 0.2625, 1.65], colour: *stone}
      - {shape: box, size: [1.4, 0.700, 0.3], at: [0, 0.3500, 1.35], colour: *stone}
      - {shape: box, size: [1.4, 0.875, 0.3], at: [0, 0.4375, 1.05], colour: *stone}
      - {shape: box, size: [1.4, 1.050, 0.3], at: [0, 0.5250, 0.75], colour: *stone}
      - {shape: box, size: [1.4, 1.225, 0.3], at: [0, 0.6125, 0.45], colour: *stone}
      - {shape: box, size: [1.4, 1.400, 0.3], at: [0, 0.7000, 0.15], colour: *stone}
      - {shape: box, size: [1.4, 1.575, 0.3], at: [0, 0.7875, -0.15], colour: *stone}
      - {shape: box, size: [1.4, 1.750, 0.3], at: [0, 0.8750, -0.45], colour: *stone}
      - {shape: box, size: [1.4, 1.925, 0.3], at: [0, 0.9625, -0.75], colour: *stone}
      - {shape: box, size: [1.4, 2.100, 0.3], at: [0, 1.0500, -1.05], colour: *stone}
      - {shape: box, size: [1.4, 2.275, 0.3], at: [0, 1.1375, -1.35], colour: *stone}
      - {shape: box, size: [1.4, 2.450, 0.3], at: [0, 1.2250, -1.65], colour: *stone}
      - {shape: box, size: [1.4, 2.625, 0.3], at: [0, 1.3125, -1.95], colour: *stone}
      - {shape: box, size: [1.4, 2.800, 0.3], at: [0, 1.4000, -2.25], colour: *stone}

  mezzanine:
    is: furniture
    about: A floor on four posts, 2.8 m high and 6 m square, that people walk on and under.
    walkable: true
    any_size: true
    parts:
      - {shape: box, size: [6, 0.2, 6], at: [0, 2.7, 0], colour: *stone}
      - {shape: box, size: [0.16, 2.6, 0.16], at: [2.9, 1.3, 2.9], mirror: true, colour: *stone}
      - {shape: box, size: [0.16, 2.6, 0.16], at: [2.9, 1.3, -2.9], mirror: true, colour: *stone}
