# Where the members of a group stand, and what they do there. A place is [left, ahead] in metres.
format: 1
formations:
  ring:
    about: Everyone faces the middle, at arm's length from each neighbour.
    arc: 360
    spacing: 0.86
    radius: 0.52
    looseness: 0.08
  queue:
    about: One behind another, in order of arrival.
    places: [{at: [0, 0]}, {at: [0, -0.9], step: [0, -0.8]}]
    order: arrival
    looseness: 0.07
  abreast:
    about: Side by side, in ranks of up to four.
    places:
      - {at: [0.39, 0], step: [0, -1.15]}
      - {at: [-0.39, 0], step: [0, -1.15]}
      - {at: [1.17, 0], step: [0, -1.15]}
      - {at: [-1.17, 0], step: [0, -1.15]}
activities:
  converse:
    about: They speak in turns, and look at whoever is speaking.
    formation: ring
    arguments: [with, for]
    lead: Speak-to
    follow: Listen-to
    step: Take-place
    leave: Look-away
  queue:
    about: Each waits for the head of the line, and has a turn there.
    formation: queue
    arguments: [at]
    turn: [2s, 3s]
    lead: Be-served
    follow: Wait-in-line
    leave: Look-away
  walk-together:
    about: They walk at one pace, and fall into file where the way is narrow.
    formation: abreast
    arguments: [with, to]
    travel: Keep-pace
