# A tiger walks by, on forelegs that follow rotoscoped curves, and lies down.
format: 1
locations:
  shade: [9, 0]
characters:
  raja: {type: tiger, at: [0, 0], facing: 90}
directives:
  raja: [go to shade at 1.1 m/s, look around, lie down]
