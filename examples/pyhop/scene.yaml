# A directive that is planned in Python:
#   animatricks bake examples/pyhop/scene.yaml -o out/tidy.glb --allow-python
use: [library]
locations:
  door: [2.5, 2]
objects:
  table1: {type: table, at: [0, 0]}
  book1: {type: book, on: table1}
  folder1: {type: folder, on: table1}
  cup1: {type: cup, on: table1}
  shelf1: {type: shelf, at: [-2.5, 1], facing: 90}
characters:
  marta: {at: door, facing: 270}
directives:
  marta:
    - tidy table1 onto shelf1
    - go to door
