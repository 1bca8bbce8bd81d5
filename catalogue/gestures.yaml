# What `catalogue learn` looks for in a folder of takes. A2A plays each with `gesture(NAME)`.
format: 1
gestures:
  wave: {words: [wave, waves, waving], without: traffic, by: hand, repeats: true}
  point: {words: [point, pointing, presentation], by: hand}
  think: {words: [think, thinking, thinker, thoughtful], without: table, by: hand}
  stretch: {words: [stretch arms, stretch yawn], without: [legs, vignettes], by: hands}
  look-aside: {words: [look around, looking around, look round], without: [walk, walking, flashlight], by: head}
  nod: {words: [nod, nods, nodding, listen accept], by: head, repeats: true}
  shake-head: {words: [shake head, shaking head, listen deny], by: head, repeats: true}
  speaking: {words: [talk, talking, speak, speaking, conversation, presentation], without: phone, by: speaking}
  listening: {words: [listen, listening], without: [door, deny], by: listening}
