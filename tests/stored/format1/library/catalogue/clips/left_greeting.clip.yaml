format: 1
from: greeting
mirror: true
words: [takes]
source: Baked from the stock wave
licence: As this project
measured:
  body: biped
  seconds: 2.6
  speed: 0.0
  travel: 0.0
  turn: 0.0
  jumps: false
  starts: standing
  ends: standing
  moves: [left_arm, fingers]
  hand: left
  loops: true
  seam: 1.3
  signature: AAAAAAABMzMyMjIzCwsLCwsKCgoKCgoKvr6+vr6+AAAAAAAAFSEfHBwUBiYnJxf8FA0ODxcK+vr6+vr6vr6+vr6+AAAAAAAA7e3t7e3t+fn5+fn5BAMDAwQE
  contacts:
    leftFoot: [[0.0, 2.6]]
    rightFoot: [[0.0, 2.6]]
