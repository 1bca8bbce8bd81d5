# Fifty deer graze, move on, and take fright.
format: 1
duration: 20s
areas:
  meadow: [[-11, -9], [11, -9], [11, 9], [-11, 9]]
locations:
  ford: [5, 0]
  thicket: [-14, 4]
characters:
  deer: {type: deer, count: 50, at: meadow}
directives:
  deer:
    - graze
    - at 0:04 travel to ford
    - at 0:13 flee from thicket
