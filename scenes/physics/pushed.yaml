# An extra walks, is pushed, falls, rolls over, gets up and walks on. It needs the physics extra.
format: 1
locations: {corner: [0, 0], away: [0, 6]}
characters:
  ann: {at: [0, -3], facing: 0}
  bob: {at: [1.2, -1.8], facing: 300}
directives: |
  Ann walks to the corner. Then Bob pushes her over. Then Ann rolls over, gets up and walks to away.
