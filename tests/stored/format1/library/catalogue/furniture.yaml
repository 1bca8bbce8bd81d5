format: 1
objects:
  block: {is: seat, parts: [{shape: box, size: [0.45, 0.45, 0.45], at: [0, 0.225, 0], colour: tan}], seat: [0, 0.45, 0.05]}
