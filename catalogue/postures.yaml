# The posture graph. Each transition is an action, played by the A2A definition of its name.
format: 1
postures:
  standing: {}
  sitting: {about: On a seat., task: sit-anywhere}
  perching: {about: On the edge of something to lie on.}
  long-sitting: {about: "On the floor or a bed, with the legs out in front."}
  lying: {about: On its back or its side.}
  kneeling: {about: On both knees.}
  crouching: {}
  leaning: {about: "On a top by the forearms or the hands, or with its back against something."}
  riding: {about: Astride a slot to ride.}

transitions:
  sit-down: {from: standing, to: sitting, support: thing}
  stand-up: {from: sitting, to: standing, support: thing}

  standing-to-crouching: {from: standing, to: crouching}
  crouching-to-standing: {from: crouching, to: standing}
  standing-to-kneeling: {from: standing, to: kneeling}
  kneeling-to-standing: {from: kneeling, to: standing}
  crouching-to-kneeling: {from: crouching, to: kneeling}
  kneeling-to-crouching: {from: kneeling, to: crouching}
  standing-to-long-sitting: {from: standing, to: long-sitting}
  long-sitting-to-standing: {from: long-sitting, to: standing}
  kneeling-to-long-sitting: {from: kneeling, to: long-sitting}
  long-sitting-to-kneeling: {from: long-sitting, to: kneeling}
  standing-to-lying: {from: standing, to: lying}
  long-sitting-to-lying: {from: long-sitting, to: lying, support: either}
  lying-to-long-sitting: {from: lying, to: long-sitting, support: either}

  standing-to-perching: {from: standing, to: perching, support: thing}
  perching-to-standing: {from: perching, to: standing, support: thing}
  sitting-to-perching: {from: sitting, to: perching, support: thing}
  perching-to-lying: {from: perching, to: lying, support: thing}
  long-sitting-to-perching: {from: long-sitting, to: perching, support: thing}

  standing-to-leaning: {from: standing, to: leaning, support: thing}
  leaning-to-standing: {from: leaning, to: standing, support: thing}

  standing-to-riding: {from: standing, to: riding, support: thing}
  riding-to-standing: {from: riding, to: standing, support: thing}

readings:
  standing-to-crouching: crouches
  crouching-to-standing: stands up
  standing-to-kneeling: kneels
  kneeling-to-standing: stands up
  crouching-to-kneeling: kneels
  kneeling-to-crouching: crouches
  standing-to-long-sitting: sits down on the floor
  long-sitting-to-standing: stands up
  kneeling-to-long-sitting: sits down on the floor
  long-sitting-to-kneeling: kneels up
  standing-to-lying: lies down on the floor
  long-sitting-to-lying: lies back
  lying-to-long-sitting: sits up
  standing-to-perching: sits down on the edge of {1}
  perching-to-standing: stands up
  sitting-to-perching: moves along {1}
  perching-to-lying: lies down on {1}
  long-sitting-to-perching: moves to the edge of {1}
  standing-to-leaning: leans on {1}
  leaning-to-standing: straightens up
  standing-to-riding: gets on {1}
  riding-to-standing: gets off {1}
  walk-to-mount: walks to {1}
  turn-on-side: rolls onto one side
  turn-on-back: rolls back
  walk-to-edge: walks to {1}
  walk-to-lean: walks to {1}

verbs:
  - say: ["lie on {thing:object}", "lie down on {thing:object}", "lie in {thing:object}", "lie down in {thing:object}", "get into {thing:bed}"]
    task: (lie-on ?actor ?thing)
    starts_in: lying
    action: perching-to-lying
    about: Goes to a bed or a sofa, sits on its edge, and lies down.
  - {say: [go to bed, get into bed, lie in bed, climb into bed], task: (lie-anywhere ?actor), action: perching-to-lying, about: The same on the nearest bed.}
  - {say: [lie down, lie back], task: (lie-where-it-is ?actor), counts: (take-posture ?actor lie), starts_in: lying, about: "On the bed or the sofa that it sits on, or else on the floor."}
  - say: [lie on the floor, lie down on the floor, lie on the ground, lie down on the ground, lie on the grass]
    task: (lie-on-the-floor ?actor)
    starts_in: lying
    about: Gets down by a knee and a hand, where there is room, and lies on its back.
  - say: ["lie on one side", "lie on her side", "lie on his side", "lie on their side",
          "lie down on one side", "lie down on her side", "lie down on his side", "lie down on their side",
          "roll onto one side", "roll onto her side", "roll onto his side", "roll onto their side",
          "turn onto one side", "turn onto her side", "turn onto his side", "turn onto their side"]
    task: (lie-on-side ?actor)
    action: turn-on-side
    about: Lies down if it is not lying, and rolls onto its side.
  - say: ["lie on {thing:object} on one side", "lie on {thing:object} on her side", "lie on {thing:object} on his side", "lie on {thing:object} on their side",
          "lie on one side on {thing:object}", "lie on her side on {thing:object}", "lie on his side on {thing:object}", "lie on their side on {thing:object}"]
    task: (lie-on-side-on ?actor ?thing)
    action: turn-on-side
    about: The same on a bed or a sofa.
  - say: ["lie on her back", "lie on his back", "lie on their back",
          "roll onto her back", "roll onto his back", "roll onto their back", roll back]
    task: (lie-on-back ?actor)
    action: turn-on-back
    about: The way back.
  - say: [sit on the floor, sit down on the floor, sit on the ground, sit down on the ground, sit on the grass]
    task: (sit-on-the-floor ?actor)
    starts_in: long-sitting
    about: The same as far as sitting.
  - {say: ["sit on {bed:bed}", "sit down on {bed:bed}", "sit on the edge of {bed:object}"], task: (perch-on ?actor ?bed), starts_in: sitting, action: standing-to-perching, about: Sits on the edge of something to lie on.}
  - {say: [sit up], task: (sit-upright ?actor), about: "From lying, sits where it is."}
  - {say: [get out of bed, get off the floor, get up off the floor, get up from the floor], task: (stand-up ?actor), about: Stands up.}
  - {say: ["get off {thing:furniture}", "get out of {thing:bed}", "get up from {thing:furniture}"], task: (get-off ?actor ?thing), about: "The same, if it is on that."}
  - {say: [kneel, kneel down, kneel on the floor, kneel on the ground], task: (adopt ?actor kneeling), starts_in: kneeling, about: Goes down on both knees.}
  - {say: ["kneel by {target:place}", "kneel at {target:place}", "kneel beside {target:place}", "kneel in front of {target:place}"], task: (adopt-at ?actor kneeling ?target), starts_in: kneeling, action: standing-to-kneeling, about: Goes there first.}
  - {say: [crouch, crouch down, squat, squat down], task: (adopt ?actor crouching), starts_in: crouching, about: Crouches on the balls of its feet.}
  - {say: ["crouch by {target:place}", "crouch beside {target:place}"], task: (adopt-at ?actor crouching ?target), starts_in: crouching, action: standing-to-crouching, about: Goes there first.}
  - say: ["lean on {thing:object}", "lean against {thing:object}"]
    task: (lean-on ?actor ?thing)
    starts_in: leaning
    action: standing-to-leaning
    about: On a counter by the forearms, on a table by the hands, and against anything taller with its back.
  - say: ["ride {thing:object}", "ride on {thing:object}", "mount {thing:object}", "straddle {thing:object}", "sit astride {thing:object}"]
    task: (ride-on ?actor ?thing)
    starts_in: riding
    action: standing-to-riding
    about: Swings a leg over something with a slot to ride, and sits astride it.
  - {say: dismount, task: (stand-up ?actor), about: Stands up.}
