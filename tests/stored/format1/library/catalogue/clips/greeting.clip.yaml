format: 1
file: ../../sources/29fe59f6f237/greeting.bvh
words: [takes]
source: Baked from the stock wave
licence: As this project
content: 29fe59f6f237ba9a3d4a
measured:
  body: biped
  seconds: 2.6
  speed: 0.0
  travel: 0.0
  turn: 0.0
  jumps: false
  starts: standing
  ends: standing
  moves: [right_arm, fingers]
  hand: right
  loops: true
  seam: 1.3
  signature: AAAAAAD/MzMyMjIzCwsLCwsKBgYGBgYGvr6+vr6+AAAAAAAAExMTExMT+fn5+fn5BAMDAwQE9vb29vb2vr6+vr6+AAAAAAAA69/h5OTsBiYnJxf8FA0ODxcK
  contacts:
    leftFoot: [[0.0, 2.6]]
    rightFoot: [[0.0, 2.6]]
markers:
  peak: 1.2
