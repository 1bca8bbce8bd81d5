# Two people at work. Marta writes and answers the phone; Tom has run out of paper and gets up for more.
format: 1
duration: 36s
seed: 7
locations:
  door: [3.6, 2.6]
objects:
  desk1: {type: desk, at: [0, 1.2], facing: 180}
  chair1: {type: chair, at: desk1}
  phone1: {type: phone, on: desk1}
  pen1: {type: pen, on: desk1}
  sheet1: {type: sheet, on: desk1}
  cup1: {type: cup, on: desk1}
  desk2: {type: desk, at: [2.2, -0.2], facing: 180}
  chair2: {type: chair, at: desk2}
  pen2: {type: pen, on: desk2}
  lamp1: {type: lamp, on: desk2}
  book1: {type: book, on: desk2}
  shelf1: {type: shelf, at: [-0.4, -2.3]}
  sheet2: {type: sheet, on: shelf1}
  sheet3: {type: sheet, on: shelf1}
  folder1: {type: folder, on: shelf1}
  cabinet1: {type: cabinet, at: [0.55, -2.25]}
  plant1: {type: plant, at: [-1.5, -2.1]}
characters:
  marta: {at: chair1, height: 1.66, hand: right, look: {build: 1, hair_style: bob, top: "#9c4450"}}
  tom: {at: chair2, height: 1.8, hand: right, look: {build: 0, hair_style: short, top: "#6f9bc9"}}
directives:
  marta: [do office work]
  tom: [wait 1s, do office work]
events:
  - {at: 6s, event: phone1 rings}
