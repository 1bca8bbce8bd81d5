# A cart is pushed along +Z, from a handle at its back.
format: 1
objects:
  cart:
    is: furniture
    about: A service trolley with two shelves.
    plausible: [{height: [0.75, 1.25], long_side: [0.55, 1.5]}]
    parts:
      - &shelf {shape: box, size: [0.52, 0.02, 0.8], round: 0.008, at: [0, 0.79, 0], colour: "#c3c7cc"}
      - {<<: *shelf, at: [0, 0.2, 0]}
      - {shape: tube, radius: 0.012, points: [[0.245, 0.13, 0.38], [0.245, 0.8, 0.38]], mirror: true, colour: &frame "#8d939b"}
      - {shape: tube, radius: 0.012, points: [[0.245, 0.13, -0.38], [0.245, 0.88, -0.38], [0.245, 1.02, -0.52]], mirror: true, colour: *frame}
      - {shape: tube, radius: 0.014, points: [[-0.255, 1.02, -0.52], [0.255, 1.02, -0.52]], colour: "#2b2d31"}
      - &wheel {shape: cylinder, radius: 0.065, height: 0.03, rotation: [0, 0, 90], at: [0.245, 0.065, 0.36], mirror: true, colour: "#17181a"}
      - {<<: *wheel, at: [0.245, 0.065, -0.36]}
    surfaces: [{at: [0, 0.8, 0], size: [0.5, 0.76]}]
    slots:
      side: {use: stand, ways_in: [[0.62, 0], [-0.62, 0], [0, 0.76]]}
      handle: {use: push, at: [0, 1.02, -0.52]}
