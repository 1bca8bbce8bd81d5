format: 1
verbs:
  - {say: ["go to {target:place}", "walk to {target:place}"], task: (go-to ?actor ?target), about: Walks there round the furniture.}
  - say: ["go to {target:place} at {speed:speed}", "walk to {target:place} at {speed:speed}"]
    task: (go-to-at ?actor ?target ?speed)
    about: The same at a cruising speed; from 2.2 m/s it is a run.
  - {say: "run to {target:place}", task: (run-to ?actor ?target), about: Runs there.}
  - {say: wander, task: (wander ?actor), about: Strolls about near where it began.}
  - {say: ["sit on {seat:seat}", "sit down on {seat:seat}"], task: (sit-on ?actor ?seat), about: "Goes to the seat, draws it out if need be, and sits."}
  - {say: "sit at {furniture:furniture}", task: (sit-at ?actor ?furniture), about: Sits on a free seat of that furniture.}
  - {say: [sit down, sit], task: (sit-anywhere ?actor), about: Sits on the nearest free seat.}
  - {say: stand up, task: (stand-up ?actor), about: Gets up from a seat.}
  - {say: ["take {thing:prop}", "pick up {thing:prop}"], task: (take ?actor ?thing), about: Goes to it and picks it up.}
  - {say: "put {thing:prop} on {support:object}", task: (put ?actor ?thing ?support), about: Fetches it if need be and puts it there.}
  - {say: "put down {thing:prop}", task: (put-away ?actor ?thing), about: "Puts it on the desk at hand, or back where it was."}
  - {say: "drink from {cup:cup}", task: (drink-from ?actor ?cup), about: Takes a sip.}
  - {say: ["wait {seconds:duration}", "wait for {seconds:duration}"], task: (!wait ?actor ?seconds), about: Stays as it is.}
  - {say: "look at {target:place}", task: (!look-at ?actor ?target), about: "Turns its eyes, its head and, if it must, its body."}
  - {say: look around, task: (!look-around ?actor), about: Glances to each side.}
  - {say: "point at {target:place}", task: (point-at ?actor ?target), about: Points with a free hand.}
  - {say: wave, task: (wave ?actor), about: Waves a free hand.}
  - {say: say goodbye, task: (!say-goodbye ?actor), about: "Waves, or on the phone signs off."}
  - {say: talk, task: (!talk ?actor), about: Says a few sentences.}
  - {say: think, task: (!think ?actor), about: Looks into the distance with a hand at the chin.}
  - {say: stretch, task: (stretch ?actor), about: Puts things down and stretches both arms.}
  - {say: enter, task: (enter ?actor), about: "Looks round, waves, and settles at a free desk."}
  - {say: do office work, task: (do-office-work ?actor), about: "A round of writing, reading or calls at a desk."}
  - {say: write, task: (write ?actor), about: "Writes a page, fetching a pen and a sheet if need be."}
  - {say: "write on {sheet:sheet}", task: (write-on ?actor ?sheet), about: The same on this sheet.}
  - {say: "read {thing:prop}", task: (read ?actor ?thing), about: Holds it up and reads.}
  - {say: make a call, task: (make-a-call ?actor), about: "Dials on the nearest phone, talks and hangs up."}
  - {say: "answer {phone:phone}", task: (answer ?actor ?phone), about: "Picks it up, talks and hangs up."}
  - {say: answer the phone, task: (answer-nearest ?actor), about: "The same for the one that rings, or the nearest."}
events:
  - {say: "{phone:phone} rings", fact: (rings ?phone), about: The nearest character who can will answer.}
