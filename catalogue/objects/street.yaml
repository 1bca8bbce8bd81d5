format: 1
objects:
  shop:
    is: furniture
    about: Six metres of a street's front, with a shop window.
    parts:
      - {shape: box, size: [6, 6.4, 1], at: [0, 3.2, 0], colour: "#b9785c"}
      - {shape: box, size: [3.6, 1.9, 0.06], at: [-0.7, 1.55, 0.5], colour: &glass "#9fc3d8"}
      - {shape: box, size: [1, 2.3, 0.06], at: [2.1, 1.15, 0.5], colour: &dark "#3a3e44"}
      - {shape: box, size: [5.4, 0.5, 0.12], at: [0, 2.95, 0.52], colour: "#f0ede6"}
      - {shape: box, size: [1, 1.4, 0.06], at: [1.8, 4.8, 0.5], mirror: true, colour: *glass}
      - {shape: box, size: [1, 1.4, 0.06], at: [0, 4.8, 0.5], colour: *glass}
    slots: {front: {use: stand, ways_in: [[-0.7, 1.15], [-1.7, 1.15], [0.3, 1.15]]}}

  bench:
    is: seat
    about: A park bench for two. With a `size`, it seats as many as fit.
    parts:
      - {shape: box, size: [1.4, 0.04, 0.41], at: [0, 0.44, -0.015], colour: &slats "#a9774b"}
      - {shape: box, size: [1.4, 0.26, 0.03], at: [0, 0.74, -0.262], rotation: [-8, 0, 0], colour: *slats}
      - {shape: box, size: [0.08, 0.42, 0.34], at: [0.6, 0.21, -0.05], mirror: true, colour: *dark}
      - {shape: box, size: [0.08, 0.4, 0.03], at: [0.6, 0.6, -0.28], mirror: true, colour: *dark}
    shortens_to: 0.7
    slots:
      seat: {use: sit, at: [0, 0.46, -0.05], width: 1.4}
      front: {use: stand, ways_in: [[0, 0.45]]}

  tree:
    is: furniture
    about: A young street tree.
    parts:
      - {shape: cylinder, radius: 0.1, top_radius: 0.07, height: 2.8, sides: 8, at: [0, 1.4, 0], colour: "#5c4630"}
      - {shape: ellipsoid, size: [1.9, 1.9, 1.9], sides: 8, at: [0, 3.5, 0], colour: "#5a9650"}

  lamp-post:
    is: furniture
    parts:
      - {shape: cylinder, radius: 0.06, top_radius: 0.035, height: 3.8, sides: 8, at: [0, 1.9, 0], colour: *dark}
      - {shape: ellipsoid, size: [0.35, 0.35, 0.35], sides: 8, at: [0, 3.95, 0], colour: "#fff3c4"}
