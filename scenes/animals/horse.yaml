# A horse goes through every gait over hills.
format: 1
ground: {model: hills.obj}
locations:
  far-side: [80, 3]
characters:
  star: {type: horse, at: [-2, 0], facing: 90}
directives:
  star: speed up to far-side
