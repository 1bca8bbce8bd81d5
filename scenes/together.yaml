# Two people meet, go through a door and climb some stairs. The gallery's last strips are made from this scene.
format: 1
locations:
  landing: [0, -8]
objects:
  table1: {type: table, at: [-2, 4], facing: 90}
  folder1: {type: folder, on: table1}
  left: {type: wall, at: [-6.6, 0], size: [12, 2.5, 0.14]}
  right: {type: wall, at: [6.6, 0], size: [12, 2.5, 0.14]}
  door1: {type: door, at: [0, 0]}
  stairs1: {type: stairs, at: [0, -5]}
  platform1: {type: platform, at: [0, -7.9]}
characters:
  ines: {at: [-1, 4], facing: 270, height: 1.66, hand: right}
  omar: {at: [1.5, 3], facing: 270, height: 1.82, hand: right}
directives: |
  Ines shakes hands with Omar and talks with him for 6 seconds.
  She gives him the folder, goes to the landing and goes to the door.
