fps: 12
duration: 8s
locations: {gate: [1.5, 2]}
objects:
  table1: {type: table, at: [0, 0]}
  cup1: {type: cup, on: table1}
characters: {ana: {at: [0, 1.2], facing: 180}}
directives: {ana: [take cup1, go to gate]}
shots: {sh010: {start: 1s, length: 1s, handles: 2}}
