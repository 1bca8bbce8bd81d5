# The same errand in four manners, on four sizes of body and heights of seat.
format: 1
objects:
  low: {type: chair, at: [0, 6], facing: 180, size: [0.46, 0.77, 0.5]}
  usual: {type: chair, at: [1.6, 6], facing: 180}
  high: {type: stool, at: [3.2, 6], facing: 180, size: [0.38, 0.55, 0.38]}
  middling: {type: stool, at: [4.8, 6], facing: 180, size: [0.38, 0.5, 0.38]}
characters:
  plain: {at: [0, 0], height: 1.95}
  tired: {at: [1.6, 0], height: 1.76, style: tired}
  brisk: {at: [3.2, 0], height: 1.5, style: brisk}
  relaxed: {at: [4.8, 0], height: 1.65, style: relaxed}
directives:
  plain: [sit on low, wait 2s, stand up]
  tired: [sit on usual, wait 1s, stand up]
  brisk: [sit on high, wait 3s, stand up]
  relaxed: [sit on middling, wait 2s, stand up]
