# The episode's second scene. Its last two shots overlap: they are two angles on the same sit.
format: 1
fps: 24
duration: 14s
locations:
  gate: [3, 4]
objects:
  bench1: {type: bench, at: [-2, 0], facing: 60}
  tree1: {type: tree, at: [-3.5, -2]}
characters:
  ines: {at: gate, facing: 220, height: 1.68}
  walker: {at: [-4, 5], facing: 120}
  rex: {type: dog, at: [1.5, -1.5], facing: 0}
directives:
  ines: [tell rex to come, tell rex to sit]
  walker: [sit on bench1, look at rex]
shots:
  sh090: {start: 0.5s, length: 3.5s, handles: 8, camera: {at: [7, 2.2, 9], look_at: [0, 0.8, 1.5], lens: 28}}
  sh100: {length: 4s, handles: 8, camera: {at: [1.5, 1.4, 4.5], look_at: walker, lens: 35}}
  sh110: {start: 8s, length: 5s, handles: 8, camera: {at: [6.5, 1.2, 1], look_at: ines, lens: 28}}
  sh120: {start: 10s, length: 84f, handles: 8, camera: {at: [4.6, 0.7, 4.4], look_at: rex, lens: 35}}
