# What `catalogue learn` looks for in a folder of takes. A2A plays each with `gesture(NAME)`.
format: 1
gestures:
  wave: {words: [wave, waves, waving], by: hand, repeats: true}
  point: {words: [point, pointing, presentation], by: hand}
  think: {words: [think, thinking, thinker, thoughtful], without: table, by: hand}
  stretch: {words: [stretch arms, stretch yawn], without: [legs, vignettes, table], by: hands}
  look-aside: {words: [look around, looking around, look round], without: [walk, walking, flashlight], by: head}
  look-behind: {words: [idle look around], without: [sit], by: head}
  nod: {words: [nod, nods, nodding, listen accept], by: head, repeats: true}
  shake-head: {words: [shake head, shaking head, listen deny], by: head, repeats: true}
  speaking: {words: [talk, talking, speak, speaking, conversation, presentation, story, arguing, giving directions], without: phone, by: speaking}
  listening: {words: [listen, listening], without: [door, deny], by: listening}
