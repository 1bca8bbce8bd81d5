# Metres, seconds and degrees. Y is up; `facing: 0` looks along +Z, and 90 along +X.
use: [library] # your own verbs and animations, on top of the stock ones

locations:
  door: [3, 2.5] # [x, z] on the floor

objects:
  desk1: {type: desk, at: [0, 0], facing: 0}
  chair1: {type: chair, at: desk1} # in the desk's place for a chair
  phone1: {type: phone, on: desk1}
  pen1: {type: pen, on: desk1}
  sheet1: {type: sheet, on: desk1}
  shelf1: {type: shelf, at: [-3, 2], facing: 90}
  folder1: {type: folder, on: shelf1}

characters:
  marta: {at: door, facing: 270, height: 1.66}

# `animatricks verbs scene.yaml` lists what a directive can say.
directives:
  marta:
    - greet # from library/
    - take folder1
    - put folder1 on desk1
    - sit on chair1
    - write
