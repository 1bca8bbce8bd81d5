use: [library]
fps: 12
locations: {door: [0, 2]}
objects: {block1: {type: block, at: [1.5, 2]}}
characters: {ana: {}}
directives:
  ana:
    - salute
    - a2a: clip_animation("hand_up")
    - a2a: clip_animation("errand")
    - go to door
    - sit on block1
