# How `plan` reads each action back, and a writer's words that are no verbs of the library.
format: 1
readings:
  a2a: plays an A2A expression
  attend-to: looks at {1}
  cast-about: casts about
  chew: pauses
  close: shuts {1}
  command: signals '{2}' to {1}
  converse: talks with {1}
  dial: dials
  drink: drinks from {1}
  face: faces {1}
  enter: comes in by {1}
  finish-page: signs {2}
  go-behind: goes to the handle of {1}
  go-to-close: walks to {1}
  go-to-open: walks to {1}
  go-in-gait: goes to {2} at a {3}
  grab-one-hand: picks up {1}
  grab-two-hands: picks up {1}
  graze-on: grazes on
  hand-over: and {2} pass {1} from hand to hand
  idle: looks about
  investigate: follows its nose to {1}
  keep-to: keeps to {1}
  keep-up: keeps up with {1}
  leave: leaves by {1}
  lift-to-ear: lifts the receiver
  line-up-with: lines up with {1}
  listen: listens
  look-around: looks around
  look-at: looks at {1}
  lower-head: lowers its head
  move-with-herd: moves with the herd
  muster: waits for those in front
  notice: notices {1}
  open: opens {1}
  point-at: points at {1}
  prance: prances to {2}
  pull-out: draws out {1}
  put-at: puts {1} on {2}
  put-in: puts {1} in {2}
  put-down: puts {1} on {2}
  put-on-floor: puts {1} on the floor
  queue: queues at {1}
  raise: and {1} get ready to go
  raise-head: raises its head
  read: reads {1}
  run: runs to {2}
  run-for: runs
  say-goodbye: says goodbye
  settle: settles to {1}
  fall: falls
  get-up: gets up
  keep-balance: stands and balances
  push: pushes {1}
  push-along: pushes {1} to {2}
  swing-seat: swings on {1}
  ride-along: rides on {1}
  push-over: pushes {1} over
  roll-over: rolls over
  stand-on-one-foot: stands on one foot
  fold-arms: folds the arms
  unfold-arms: unfolds the arms
  hands-on-hips: puts the hands on the hips
  hands-behind-back: puts the hands behind the back
  cross-legs: crosses the legs
  uncross-legs: uncrosses the legs
  slouch: slouches
  sit-up-straight: sits up straight
  shake-head: shakes the head
  shake-hands: shakes hands with {1}
  sit-down: sits down on {1}
  sniff-ground: sniffs
  speed-up: speeds up on the way to {2}
  stand-up: stands up
  step-aside: steps over to wait
  stretch: stretches
  stroll: strolls
  stroll-in: strolls in {1}
  talk: talks
  think: thinks
  track-for: tracks
  turn-for: turns
  veer-from: veers from {1}
  wag: wags its tail
  wait: waits
  walk: walks to {2}
  walk-at: walks to {2} at {3} m/s
  walk-together: walks with {1} to {2}
  watch: watches {1}
  wave: waves
  write-line: writes on {2}
nouns:
  cup: [coffee, tea, mug, cup of coffee, cup of tea]
  drawers: [drawer, chest of drawers, dresser]
  phone: [telephone]
  sofa: [couch, settee]
  sheet: [paper, page, sheet of paper]
instead:
  type: [write, do office work]
  yawn: [stretch]
  eat: [drink]
  hug: [shake hands with]
  laugh: [talk]
  shout: [talk]
  smile: [nod, wave]
  sleep: [go to bed, lie down]
pronouns:
  she: [Aisha, Alice, Amelia, Amy, Ana, Ann, Anna, Anne, Beth, Carla, Carmen, Charlotte, Chloe, Claire, Clara, Diana, Elena,
    Elizabeth, Ella, Emily, Emma, Eva, Eve, Fatima, Grace, Hannah, Helen, Ines, Irene, Isabel, Jane, Jennifer, Jessica, Julia,
    Kate, Laura, Lena, Lily, Linda, Lisa, Lucia, Lucy, Maria, Marie, Marta, Martha, Mary, Maya, Mei, Mia, Mrs, Ms, Nina, Nora,
    Olga, Olivia, Paula, Priya, Rachel, Renee, Rosa, Ruth, Sara, Sarah, Sofia, Sophie, Susan, Vera, Woman, Zoe]
  he: [Adam, Ahmed, Andre, Andrew, Ben, Bill, Bob, Bruno, Carl, Carlos, Charles, Dan, Daniel, David, Diego, Edward, Eric,
    Frank, George, Hans, Harry, Henry, Hugo, Ian, Ivan, Jack, James, Jim, Joe, John, Jorge, Jose, Joseph, Juan, Ken, Leo, Liam,
    Luis, Luke, Man, Marco, Mark, Martin, Michael, Mike, Mohammed, Mr, Nick, Noah, Oliver, Omar, Pablo, Paul, Pedro, Peter,
    Pierre, Raj, Richard, Robert, Simon, Steve, Thomas, Tim, Tom, Victor, William]
