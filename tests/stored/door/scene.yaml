fps: 10
locations: {office: [-1, -2]}
objects:
  door1: {type: door, at: [0, 0]}
  left: {type: wall, at: [-10.6, 0], size: [20, 2.5, 0.14]}
  right: {type: wall, at: [10.6, 0], size: [20, 2.5, 0.14]}
characters:
  ana: {at: [0, 1.5], facing: 180}
directives:
  ana: [go to office]
