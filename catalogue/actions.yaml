# The postures that each action works in, and the body parts that it needs. Without `parts` it needs those it moves.
# Bystanders within `noticed` metres may glance at it.
format: 1
actions:
  walk: &walking {postures: standing, parts: lower_body}
  walk-at: *walking
  run: *walking
  stroll: *walking
  stroll-in: *walking
  keep-up: *walking
  walk-together: *walking

  wait: {postures: any}
  look-at: &looking {postures: any, parts: head}
  look-around: *looking
  watch: *looking
  shake-head: *looking
  attend-to: *looking
  notice: *looking
  listen: &speaking {postures: any, parts: [head, face]}
  talk: *speaking
  converse: {postures: any}

  point-at: &one-armed {postures: &upright [standing, sitting, perching, long-sitting, kneeling, crouching, leaning, riding], parts: arm}
  wave: &waving {postures: *upright, parts: arm, noticed: 7}
  say-goodbye: *waving
  command: *one-armed
  drink: &hand-and-head {postures: *upright, parts: [arm, head]}
  think: *hand-and-head
  read: *hand-and-head
  lift-to-ear: *hand-and-head
  stretch: {postures: [standing, sitting, perching, long-sitting, kneeling, riding], parts: upper_body}
  fold-arms: &arms-posed {postures: [standing, sitting], parts: arms}
  unfold-arms: *arms-posed
  hands-on-hips: &standing-posed {postures: standing, parts: arms}
  hands-behind-back: *standing-posed
  cross-legs: &legs-posed {postures: sitting, parts: legs}
  uncross-legs: *legs-posed
  slouch: &trunk-posed {postures: sitting, parts: trunk}
  sit-up-straight: *trunk-posed
  grab-one-hand: &reaching {postures: *upright}
  put-down: *reaching
  put-at: *reaching
  hand-over: *reaching

  turn-on-side: {postures: lying}
  turn-on-back: {postures: lying}
  roll-over: {postures: lying}
