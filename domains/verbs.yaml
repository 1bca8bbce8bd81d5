format: 1
verbs:
  - {say: ["go back", "come back", "return"], task: (go-back ?actor), about: "To where the routine began, or else the last walk; to a seat, it sits again."}
  - say: ["go to {target:place}", "walk to {target:place}", "go back to {target:place}", "return to {target:place}", "arrive at {target:place}",
          "go over to {target:place}", "walk over to {target:place}", "walk up to {target:place}", "walk back to {target:place}",
          "head to {target:place}", "stroll to {target:place}"]
    task: (go-to ?actor ?target)
    action: walk
    about: Walks there round the furniture.
  - say: ["go to {target:place} at {speed:speed}", "walk to {target:place} at {speed:speed}"]
    task: (go-to-at ?actor ?target ?speed)
    about: The same at a cruising speed; from 2.2 m/s it is a run.
  - {say: "hurry to {target:place}", task: (go-to-at ?actor ?target 1.7), about: Walks there fast.}
  - {say: "run to {target:place}", task: (run-to ?actor ?target), about: Runs there.}
  - {say: [wander, wander about, wander around], task: (wander ?actor), ongoing: true, about: "Strolls about in its area, or near where it began."}
  - {say: ["wander in {area:area}", "wander around {area:area}"], task: (wander-in ?actor ?area), ongoing: true, about: Strolls about in that area.}
  - {say: ["sit on {seat:seat}", "sit down on {seat:seat}", "take a seat on {seat:seat}", "sit in {seat:seat}"], task: (sit-on ?actor ?seat), action: sit-down, about: "Goes to the seat, draws it out if need be, and sits."}
  - {say: ["sit at {furniture:furniture}", "sit down at {furniture:furniture}"], task: (sit-at ?actor ?furniture), action: sit-down, about: Sits on a free seat of that furniture.}
  - say: ["sit next to {other:agent}", "sit beside {other:agent}", "sit down next to {other:agent}", "sit down beside {other:agent}"]
    task: (sit-beside ?actor ?other)
    action: sit-down
    about: Takes the next place on their seat, or another seat at their table.
  - {say: [sit down, sit, sit back down, take a seat], task: (sit-anywhere ?actor), action: sit-down, counts: (!sit-down ?actor), about: Sits on the nearest free seat.}
  - {say: [stand up, stand, get up], task: (stand-up ?actor), about: Gets up from a seat or from the ground.}
  - {say: [stand on one foot, stand on one leg], task: (stand-on-one-foot ?actor 2), action: stand-on-one-foot, about: "Shifts its weight, and lifts the other foot for 2 s."}
  - say: ["stand on one foot for {seconds:duration}", "stand on one leg for {seconds:duration}"]
    task: (stand-on-one-foot ?actor ?seconds)
    action: stand-on-one-foot
    about: The same for so long.
  - {say: "balance for {seconds:duration}", task: (keep-balance ?actor ?seconds), action: keep-balance, about: "Stands by its own muscles, in simulation."}
  - {say: [fall, fall down, fall over, trip], task: (fall ?actor), action: fall, about: "Falls forwards, in simulation, and lies on its front."}
  - {say: [roll over, turn over], task: (roll-over ?actor), action: roll-over, about: "Lying down, turns from its front to its back or the other way, in simulation."}
  - {say: "push {other:agent}", task: (push ?actor ?other), action: push, about: "A shove, which the other catches with a step, in simulation."}
  - say: ["push {other:agent} over", "push over {other:agent}", "knock {other:agent} down", "knock down {other:agent}"]
    task: (push-over ?actor ?other)
    action: push-over
    about: A shove that fells the other, from behind if there is room.
  - {say: ["swing on {seat:object}", "rock on {seat:object}"], task: (swing-on ?actor ?seat 8), action: swing-seat, about: "Sits on a seat that hangs from a hinge, and swings it for 8 s."}
  - say: ["swing on {seat:object} for {seconds:duration}", "rock on {seat:object} for {seconds:duration}"]
    task: (swing-on ?actor ?seat ?seconds)
    action: swing-seat
    about: The same for so long.
  - {say: swing, task: (have-a-swing ?actor 8), action: swing-seat, counts: (swing-on ?actor), about: "The same on the swing that it is on, or the nearest."}
  - {say: "swing for {seconds:duration}", task: (have-a-swing ?actor ?seconds), action: swing-seat, about: The same for so long.}
  - say: ["push {cart:object} to {target:place}", "push {cart:object} over to {target:place}", "wheel {cart:object} to {target:place}",
          "push {cart:object} back to {target:place}"]
    task: (push-to ?actor ?cart ?target)
    action: push-along
    about: Takes it by its handle and steers it there, with all that is on it.
  - say: ["take {thing:prop}", "pick up {thing:prop}", "pick {thing:prop} up", "fetch {thing:prop}", "grab {thing:prop}",
          "lift {thing:prop}", "lift up {thing:prop}"]
    task: (take ?actor ?thing)
    action: grab-one-hand
    about: Goes to it and picks it up.
  - say: ["put {thing:prop} on {support:object}", "leave {thing:prop} on {support:object}", "put {thing:prop} onto {support:object}",
          "put {thing:prop} down on {support:object}", "put {thing:prop} back on {support:object}", "place {thing:prop} on {support:object}",
          "set {thing:prop} on {support:object}", "set {thing:prop} down on {support:object}", "load {thing:prop} onto {support:object}"]
    task: (put ?actor ?thing ?support)
    action: put-down
    about: Fetches it if need be and puts it there.
  - say: ["put {thing:prop} on the floor", "put {thing:prop} on the ground", "leave {thing:prop} on the floor"]
    task: (put-on-floor ?actor ?thing)
    action: put-on-floor
    about: Sets it down in front of its feet.
  - say: ["carry {thing:prop} to {target:place}", "take {thing:prop} to {target:place}"]
    task: (carry-to ?actor ?thing ?target)
    action: walk
    about: Picks it up if need be, and walks there with it.
  - say: ["put {thing:prop} in {container:object}", "put {thing:prop} into {container:object}", "put {thing:prop} back in {container:object}",
          "put {thing:prop} away in {container:object}"]
    task: (put-in ?actor ?thing ?container)
    action: put-in
    about: Fetches it if need be, opens the container if it is shut, and puts it inside.
  - say: ["take {thing:prop} from {container:object}", "take {thing:prop} out of {container:object}", "get {thing:prop} from {container:object}",
          "take {thing:prop} off {container:object}"]
    task: (take-out ?actor ?thing ?container)
    action: grab-one-hand
    about: Takes it, if it is in or on that.
  - say: ["open {thing:object}", "open up {thing:object}", "pull {thing:object} open", "pull open {thing:object}"]
    task: (open ?actor ?thing)
    action: open
    about: Opens its doors or its lid by the handle, or else its first drawer.
  - {say: ["close {thing:object}", "shut {thing:object}"], task: (close ?actor ?thing), action: close, about: Shuts whatever of it is open.}
  - {say: "open the top drawer of {thing:object}", task: (open-drawer ?actor top ?thing), action: open, about: Shuts any other drawer of it first.}
  - {say: open the top drawer, task: (open-nearest-drawer ?actor top), action: open, about: The same on the nearest chest of drawers.}
  - {say: [close the top drawer, shut the top drawer], task: (close-nearest-drawer ?actor top), action: close, about: Shuts the nearest such that is open.}
  - {say: "open the middle drawer of {thing:object}", task: (open-drawer ?actor middle ?thing), action: open, about: Shuts any other drawer of it first.}
  - {say: open the middle drawer, task: (open-nearest-drawer ?actor middle), action: open, about: The same on the nearest chest of drawers.}
  - {say: [close the middle drawer, shut the middle drawer], task: (close-nearest-drawer ?actor middle), action: close, about: Shuts the nearest such that is open.}
  - {say: "open the bottom drawer of {thing:object}", task: (open-drawer ?actor bottom ?thing), action: open, about: Shuts any other drawer of it first.}
  - {say: open the bottom drawer, task: (open-nearest-drawer ?actor bottom), action: open, about: The same on the nearest chest of drawers.}
  - {say: [close the bottom drawer, shut the bottom drawer], task: (close-nearest-drawer ?actor bottom), action: close, about: Shuts the nearest such that is open.}
  - say: ["put down {thing:prop}", "put {thing:prop} down", "put {thing:prop} back", "set down {thing:prop}", "set {thing:prop} down"]
    task: (put-away ?actor ?thing)
    action: put-down
    counts: (!put-down ?actor ?thing)
    about: Puts it on the desk at hand, or back where it was.
  - {say: ["drink from {cup:cup}", "sip from {cup:cup}", "drink {cup:cup}", "sip {cup:cup}"], task: (drink-from ?actor ?cup), action: drink, about: Takes a sip.}
  - {say: [drink, drink coffee, drink tea, take a sip, take a drink], task: (have-a-drink ?actor), action: drink, counts: (drink-from ?actor), about: The same from the nearest cup that is not someone else's.}
  - {say: ["wait {seconds:duration}", "wait for {seconds:duration}"], task: (!wait ?actor ?seconds), about: Stays as it is.}
  - {say: [wait, pause], task: (!wait ?actor 1), about: "The same for a second, or with `until` or `while`, for as long as they say."}
  - {say: [stop, stand still], task: (!wait ?actor 1), about: "Pauses for a second. As a live command, it also drops what the character was doing."}
  - {say: ["look at {target:place}", "look out of {target:place}", "glance at {target:place}", "turn to {target:place}"], task: (!look-at ?actor ?target), about: "Turns its eyes, its head and, if it must, its body."}
  - {say: look around, task: (!look-around ?actor), about: Glances to each side.}
  - {say: "point at {target:place}", task: (point-at ?actor ?target), action: point-at, about: Points with a free hand.}
  - {say: [wave, wave goodbye, wave hello], task: (wave ?actor), action: wave, about: Waves a free hand.}
  - {say: ["wave to {target:place}", "wave at {target:place}", "wave goodbye to {target:place}", "greet {target:place}"], task: (wave-to ?actor ?target), action: wave, about: Looks there and waves.}
  - {say: say goodbye, task: (!say-goodbye ?actor), about: "Waves, or on the phone signs off."}
  - {say: talk, task: (!talk ?actor), about: Says a few sentences.}
  - {say: "talk for {seconds:duration}", task: (!talk ?actor ?seconds), about: Talks and listens for exactly so long.}
  - {say: [listen, nod], task: (!listen ?actor), about: Nods.}
  - {say: [shake head, shake her head, shake his head, shake their head, shake their heads], task: (!shake-head ?actor), about: Shakes the head.}
  - say: [fold arms, fold her arms, fold his arms, fold their arms, cross arms, cross her arms, cross his arms, cross
          their arms]
    task: (fold-arms ?actor)
    action: fold-arms
    about: Puts things down, and keeps the arms folded until they are needed.
  - say: [put hands on hips, put her hands on her hips, put his hands on his hips, put their hands on their hips]
    task: (hands-on-hips ?actor)
    action: hands-on-hips
    about: Stands with the hands on the hips until they are needed.
  - say: [put hands behind back, put her hands behind her back, put his hands behind his back, put their hands behind
          their back]
    task: (hands-behind-back ?actor)
    action: hands-behind-back
    about: Stands with the hands behind the back until they are needed.
  - say: [unfold arms, unfold her arms, unfold his arms, unfold their arms, uncross arms, uncross her arms, uncross his
          arms, uncross their arms]
    task: (!unfold-arms ?actor)
    about: Takes another pose with the arms.
  - say: [cross legs, cross her legs, cross his legs, cross their legs]
    task: (cross-legs ?actor)
    action: cross-legs
    about: Sits with one knee over the other.
  - say: [uncross legs, uncross her legs, uncross his legs, uncross their legs]
    task: (!uncross-legs ?actor)
    about: Takes another seated pose with the legs.
  - say: [slouch, lean back]
    task: (slouch ?actor)
    action: slouch
    about: Slides down in the seat, against its back.
  - {say: sit up straight, task: (!sit-up-straight ?actor), about: Straightens the back.}
  - {say: think, task: (!think ?actor), about: Looks into the distance with a hand at the chin.}
  - {say: stretch, task: (stretch ?actor), action: stretch, about: Puts things down and stretches both arms.}

  - say: [enter, come in, walk in, arrive, enter the room, enter the office, enter the café, enter the scene, come into the room,
          enter together, come in together]
    task: (enter ?actor)
    action: enter
    starts_at: door
    enters: true
    around: {tasks: [talk-with, queue-at, walk-with], first: (come-in ?actor)}
    about: Comes into sight at the door and walks in. Where there is a free desk, then looks round, waves and settles at it, unless it is to join a group.
  - say: ["enter by {way:place}", "enter through {way:place}", "enter from {way:place}", "enter at {way:place}", "enter via {way:place}",
          "come in by {way:place}", "come in through {way:place}", "come in from {way:place}", "come in at {way:place}",
          "walk in through {way:place}", "walk in from {way:place}", "arrive from {way:place}", "arrive by {way:place}",
          "come back by {way:place}", "come back through {way:place}", "come back in by {way:place}", "come back in through {way:place}",
          "enter the room by {way:place}", "enter the room through {way:place}", "return by {way:place}", "return through {way:place}"]
    task: (enter-by ?actor ?way)
    action: enter
    enters: true
    about: Comes into sight at that door or place, and walks a few steps in.
  - say: ["enter with {thing:prop}", "come in with {thing:prop}", "enter carrying {thing:prop}", "come in carrying {thing:prop}",
          "arrive with {thing:prop}", "come back with {thing:prop}"]
    task: (enter-with ?actor ?thing)
    action: enter
    enters: true
    about: Walks in with it. As a first entrance, the prop is out of sight until then too.
  - say: ["enter by {way:place} with {thing:prop}", "enter through {way:place} with {thing:prop}", "come in by {way:place} with {thing:prop}",
          "come in through {way:place} with {thing:prop}"]
    task: (enter-by-with ?actor ?way ?thing)
    action: enter
    enters: true
    about: The same by that door or place.
  - {say: [come back in, come in again, enter again, re-enter], task: (come-in ?actor), action: enter, enters: true, about: Walks in by the way that it left.}
  - say: [leave, go out, walk out, exit, go away, leave the room, leave the office, leave the café, leave the scene, leave again,
          leave together, go out together]
    task: (leave ?actor)
    action: leave
    about: Walks out by the nearest door or an end of the street, and is then out of sight.
  - say: ["leave by {way:place}", "leave through {way:place}", "leave via {way:place}", "leave at {way:place}", "exit by {way:place}",
          "exit through {way:place}", "exit via {way:place}", "go out by {way:place}", "go out through {way:place}", "go out of {way:place}",
          "walk out through {way:place}", "walk out of {way:place}", "leave the room by {way:place}",
          "leave the room through {way:place}"]
    task: (leave-by ?actor ?way)
    action: leave
    about: The same by that door or place.
  - {say: [do office work, work, keep working, go back to work], task: (do-office-work ?actor), ongoing: true, about: "Writes, reads and makes calls at a desk."}
  - {say: write, task: (write ?actor), action: write-line, about: "Writes a page, fetching a pen and a sheet if need be."}
  - {say: "write on {sheet:sheet}", task: (write-on ?actor ?sheet), action: write-line, about: The same on this sheet.}
  - {say: "read {thing:prop}", task: (read ?actor ?thing), action: read, about: Holds it up and reads.}
  - say: [make a call, make a phone call]
    task: (make-a-call ?actor)
    action: grab-one-hand
    counts: (ring-up ?actor)
    around: {tasks: &on-the-phone ["!talk", "!listen", "!wait", "!say-goodbye", "!look-at", hang-up], first: (start-call ?actor), last: (end-call ?actor)}
    about: Dials on the nearest phone, talks and hangs up.
  - say: answer the phone
    task: (answer-nearest ?actor)
    action: grab-one-hand
    counts: (pick-up ?actor)
    around: {tasks: *on-the-phone, first: (pick-up-nearest ?actor), last: (end-call ?actor)}
    about: Picks up the one that rings, or the nearest, talks and hangs up.
  - say: "answer {phone:phone}"
    task: (answer ?actor ?phone)
    action: grab-one-hand
    counts: (pick-up ?actor ?phone)
    around: {tasks: *on-the-phone, first: (pick-up ?actor ?phone), last: (end-call ?actor)}
    about: The same with this one.
  - {say: [hang up, hang up the phone], task: (hang-up ?actor), action: put-down, about: Ends a call.}

  - say: ["give {thing:prop} to {other:agent}", "give {other:agent} {thing:prop}", "hand {thing:prop} to {other:agent}", "hand {other:agent} {thing:prop}", "bring {other:agent} {thing:prop}", "bring {thing:prop} to {other:agent}",
          "pass {other:agent} {thing:prop}", "pass {thing:prop} to {other:agent}"]
    task: (give ?actor ?thing ?other)
    action: hand-over
    about: Fetches it, goes over and hands it to them.
  - {say: "shake hands with {other:agent}", task: (shake-hands ?actor ?other), action: shake-hands, mutual: true, about: Goes over and shakes hands.}
  - say: ["talk with {others:people}", "talk to {others:people}", "chat with {others:people}", "chat to {others:people}", "speak to {others:people}",
          "talk in a ring with {others:people}", "talk in a circle with {others:people}"]
    task: (talk-with ?actor ?others 0)
    action: converse
    counts: (talk-with ?actor ?others)
    mutual: true
    about: They gather, in a ring if there are several, and speak in turns.
  - say: ["talk with {others:people} for {seconds:duration}", "talk to {others:people} for {seconds:duration}", "chat with {others:people} for {seconds:duration}"]
    task: (talk-with ?actor ?others ?seconds)
    action: converse
    mutual: true
    about: The same for exactly so long.
  - {say: ["join {others:people}", "join in with {others:people}"], task: (talk-with ?actor ?others 0), action: converse, joins: true, about: Takes a place in their ring or their queue.}
  - say: [join in, join them, join the group, join the conversation, join the ring, join the circle]
    task: (talk-with ?actor anyone 0)
    action: converse
    joins: true
    about: The same in the nearest group.
  - say: [leave the group, leave the conversation, leave the ring, leave the circle, leave the queue, leave the line, leave them, walk away, walk off]
    task: (walk-away ?actor)
    action: stroll
    about: Walks a few metres off, and stays in the scene.
  - say: ["queue at {target:place}", "queue for {target:place}", "queue up at {target:place}", "line up at {target:place}", "wait in line at {target:place}",
          "stand in line at {target:place}", "join the queue at {target:place}", "join the line at {target:place}",
          "form a queue at {target:place}", "form a line at {target:place}"]
    task: (queue-at ?actor ?target)
    action: queue
    about: Lines up, moves up as those in front leave, and has a turn at the head.
  - {say: "follow {other:agent}", task: (follow ?actor ?other), lasts: other, about: Walks behind them until they have nowhere left to go.}
  - {say: ["walk beside {other:agent}", "walk with {other:agent}"], task: (walk-beside ?actor ?other), lasts: other, about: The same at their side.}
  - say: ["walk with {others:people} to {target:place}", "go with {others:people} to {target:place}", "walk to {target:place} with {others:people}",
          "go to {target:place} with {others:people}"]
    task: (walk-with ?actor ?others ?target)
    action: walk-together
    about: They meet and walk there side by side, or in file where the way is narrow.

  - {say: [visit the café, enjoy the café, have coffee, sit in the café], task: (visit-cafe ?actor), ongoing: true, about: "Drinks, reads and chats at a table; with no cup, queues for one."}
  - {say: [order, order a coffee, order coffee], task: (order ?actor), action: walk, about: Queues at the counter and waits to be served.}
  - {say: [serve customers, serve the customers, mind the counter], task: (mind-counter ?actor), ongoing: true, about: Serves whoever comes to the nearest counter.}
  - {say: "serve {customer:agent}", task: (serve ?actor ?customer), action: converse, about: Takes their order and hands them a cup.}

  - {say: [walk along the street, walk down the street, pass by], task: (pass-along ?actor), ongoing: true, about: From one end of the street to the other.}
  - {say: [go about the street, spend time in the street], task: (be-about ?actor), ongoing: true, about: "The same at several paces, with stops at windows and benches."}
  - {say: [window-shop, look in a shop window], task: (window-shop ?actor), about: Stands at the nearest shop that it has not seen.}

  - {say: "trot to {target:place}", task: (go-in-gait ?actor ?target trot), action: go-in-gait, about: An animal goes there at a trot.}
  - {say: "pace to {target:place}", task: (go-in-gait ?actor ?target pace), action: go-in-gait, about: The same with the legs of each side together.}
  - {say: "canter to {target:place}", task: (go-in-gait ?actor ?target canter), action: go-in-gait, about: The same at a canter.}
  - {say: "gallop to {target:place}", task: (go-in-gait ?actor ?target gallop), action: go-in-gait, about: The same at a gallop.}
  - {say: "speed up to {target:place}", task: (speed-up-to ?actor ?target), action: speed-up, about: "The same through every gait, from a walk to a gallop."}
  - {say: ["walk happily to {target:place}", "prance to {target:place}"], task: (prance-to ?actor ?target), action: prance, about: "The same with high steps, and the tail up."}
  - {say: sniff, task: (sniff ?actor), about: An animal sniffs the ground.}
  - {say: [wag, wag its tail], task: (!wag ?actor 2), about: An animal wags its tail.}
  - {say: "watch {target:place}", task: (!watch ?actor ?target 3), about: Follows it with the head.}
  - {say: idle, task: (idle ?actor), ongoing: true, about: An animal looks about and flicks its tail.}
  - {say: [potter about, potter], task: (potter ?actor), ongoing: true, about: "An animal looks about where it is. A cat also sniffs, and a dog sniffs and lies down."}
  - {say: graze, task: (graze ?actor), ongoing: true, about: "An animal eats, steps on, and now and then looks up."}
  - {say: ["travel to {target:place}", "go together to {target:place}"], task: (move-as-herd ?actor ?target 0), action: muster, about: "A herd walks there, each keeping its place in it."}
  - {say: "flee from {target:place}", task: (move-as-herd ?actor ?target 30), action: muster, about: A herd gallops 30 m away from it.}
events:
  - {say: "{phone:phone} rings", fact: (rings ?phone), about: The nearest character who can will answer.}
