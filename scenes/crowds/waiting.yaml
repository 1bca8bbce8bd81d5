# People who wait and talk. The README's film is made from this scene.
format: 1
duration: 30s
seed: 3
locations:
  across: [-3.3, 0.9]
objects:
  table1: {type: table, at: [1.5, -0.2], facing: 90}
  chair1: {type: chair, at: [0.7, -0.2], facing: 90}
  chair2: {type: chair, at: [2.3, -0.2], facing: 270}
  cup1: {type: cup, on: table1}
  bench1: {type: bench, at: [-0.6, -1.9]}
  folder1: {type: folder, at: [2.9, 0.9]}
characters:
  ana: {at: chair1, look: {build: 1, hair_style: bun}}
  ben: {at: chair2, look: {build: 0, hair_style: cropped, outfit: jumper, top: "#9c4450"}}
  cy: {at: [-2.4, 0.1], facing: 90, look: {build: 0, hair_style: short, outfit: suit}}
  di: {at: [-1.2, -0.4], facing: 300, height: 1.64, look: {build: 1, hair_style: bob}}
  eve: {at: [-2.2, -0.8], facing: 30, age: 72, look: {build: 1, hair_style: curly}}
  flo: {at: bench1, height: 1.68, look: {build: 1, hair_style: ponytail, outfit: t-shirt, top: "#c9714f"}}
  gus: {at: [3.5, 1.1], facing: 250}
directives:
  ana: [talk with ben for 28 seconds]
  cy: [talk with di and eve for 28 seconds]
  gus: [take folder1, wait 3 seconds, go to across, wave to flo]
