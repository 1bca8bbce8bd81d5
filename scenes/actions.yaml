# One person goes through the stock actions. The gallery in docs/ is made from this scene.
format: 1
locations:
  mark: [0, 4]
  aside: [0.4, 4]
  behind: [0.4, 3.6]
  far: [0.4, 14]
objects:
  table1: {type: table, at: [3, 14], facing: 270}
  cup1: {type: cup, on: table1}
  book1: {type: book, at: [1.5, 12]}
  stool1: {type: stool, at: [1, 16.5], facing: 180}
  desk1: {type: desk, at: [4, 10]}
  chair1: {type: chair, at: desk1}
  phone1: {type: phone, on: desk1}
  pen1: {type: pen, on: desk1}
  sheet1: {type: sheet, on: desk1}
characters:
  ines: {height: 1.7, hand: right, look: {build: 0.8, hair_style: bun, top: "#4f8f8b", trousers: "#8f8064"}}
directives:
  ines:
    - wave
    - go to mark
    - go to aside
    - go to behind
    - run to far
    - look at table1
    - point at stool1
    - drink from cup1
    - take book1
    - sit on stool1
    - read book1
    - sit on chair1
    - put book1 on desk1
    - write
    - make a call
    - think
    - stretch
    - wave
    - stand up
    - look around
