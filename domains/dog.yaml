# The dog's two state machines, and the words for them. docs/animals.md says how to extend them.
format: 1
machines:
  dog:
    drives: dog
    disobeys: 0

    animation:
      stand:
        sit: (!settle ?who sit four_sit)
        turn: [(!!stray ?who), (!turn-for ?who ?1 ?2 ?3)]
      sit:
        stand: (stand-up ?who)
        lie: (!settle ?who lie four_lie)
      lie:
        sit: (!settle ?who sit four_sit)
        stand: (stand-up ?who)
      turn:
        run: (!run-for ?who ?1 ?2 ?3)
        stand: []
      run:
        stand: []

    senses:
      obstacle: {fact: furniture, within: 1.0}
      passer: {fact: agent, within: 3.5, moving: true}
      vehicle: {fact: vehicle, within: 8}
      smell: {fact: smell, within: 3}
      wind: {fact: wind}
      slope: {steeper: 12}
      road: {fact: road, within: 0.2}

    behaviour:
      stop:
        commands:
          sit: [(!attend-to ?who ?handler), sit]
          down: [(!attend-to ?who ?handler), lie]
          stand: [(!attend-to ?who ?handler), stand]
          stay: (!attend-to ?who ?handler)
          watch: (!watch ?who ?handler 4)
        reactions:
          passer: {do: [(!watch ?who ?what 3), (!attend-to ?who ?handler)]}
          vehicle: {do: [(!watch ?who ?what 2), (!attend-to ?who ?handler)]}

      here:
        commands:
          come: [(run ?handler ahead 0.15), stand, (!face ?who ?handler), (!attend-to ?who ?handler), sit, (!wag ?who 1.4)]
          here: [(run ?handler ?where 0), stand, (!line-up-with ?who ?handler), sit, (!attend-to ?who ?handler)]
        reactions:
          vehicle: {do: (!watch ?who ?what 2)}

      search:
        commands:
          search: [(run ?handler ?where 4), stand, (!cast-about ?who 60 2), (!cast-about ?who -110 2.5), (!sniff-ground ?who)]
          track: [stand, (!!stray ?who), (!track-for ?who ?handler ?where 6), (!sniff-ground ?who)]
          out: [(run ?handler ?where 4), stand, (!face ?who ?handler), (!attend-to ?who ?handler)]
          go-out: [(run ?handler ?where 10), stand, (!face ?who ?handler), (!attend-to ?who ?handler)]
        reactions:
          obstacle: {do: (!veer-from ?who ?what)}
          passer: {do: (!watch ?who ?what 1.5)}
          vehicle: {do: [sit, (!watch ?who ?what 2)], then: stop}
          smell: {do: [stand, (!investigate ?who ?what), (!sniff-ground ?who), (!wag ?who 1.1)], then: stop}
          wind: {do: [stand, (!veer-from ?who ?what)]}
          slope: {do: [stand, (!veer-from ?who ground)]}
          road: {do: [stand, (!keep-to ?who ?what)], then: stop}

verbs:
  - {say: "tell {dog:animal} to sit", task: (tell ?actor ?dog sit ahead), about: The dog sits where it is.}
  - {say: ["tell {dog:animal} to lie down", "tell {dog:animal} down"], task: (tell ?actor ?dog down ahead), about: It lies down.}
  - {say: "tell {dog:animal} to stay", task: (tell ?actor ?dog stay ahead), about: "It stops, and stays as it is."}
  - {say: "tell {dog:animal} to stand", task: (tell ?actor ?dog stand ahead), about: It stands still.}
  - {say: "tell {dog:animal} to watch", task: (tell ?actor ?dog watch ahead), about: Its head follows the handler.}
  - {say: "tell {dog:animal} to come", task: (tell ?actor ?dog come ahead), about: It runs up and sits facing the handler.}
  - say: ["tell {dog:animal} to come here", "tell {dog:animal} to heel", "tell {dog:animal} to come here on the left"]
    task: (tell ?actor ?dog here left)
    about: It sits at the handler's left.
  - {say: "tell {dog:animal} to come here on the right", task: (tell ?actor ?dog here right), about: The same on the right.}
  - {say: ["tell {dog:animal} to search", "tell {dog:animal} to search ahead"], task: (tell ?actor ?dog search ahead), about: It runs out and casts about.}
  - {say: "tell {dog:animal} to search left", task: (tell ?actor ?dog search left), about: The same that way.}
  - {say: "tell {dog:animal} to search right", task: (tell ?actor ?dog search right), about: The same that way.}
  - {say: "tell {dog:animal} to search back", task: (tell ?actor ?dog search back), about: The same that way.}
  - {say: "tell {dog:animal} to search towards {where:place}", task: (tell ?actor ?dog search ?where), about: The same at a place.}
  - {say: ["tell {dog:animal} to track", "tell {dog:animal} to track ahead"], task: (tell ?actor ?dog track ahead), about: It follows its nose.}
  - {say: "tell {dog:animal} to track left", task: (tell ?actor ?dog track left), about: The same that way.}
  - {say: "tell {dog:animal} to track right", task: (tell ?actor ?dog track right), about: The same that way.}
  - {say: "tell {dog:animal} to track back", task: (tell ?actor ?dog track back), about: The same that way.}
  - {say: "tell {dog:animal} to track towards {where:place}", task: (tell ?actor ?dog track ?where), about: The same at a place.}
  - {say: ["tell {dog:animal} to get out", "tell {dog:animal} to get out ahead"], task: (tell ?actor ?dog out ahead), about: It runs a little way and waits.}
  - {say: "tell {dog:animal} to get out left", task: (tell ?actor ?dog out left), about: The same that way.}
  - {say: "tell {dog:animal} to get out right", task: (tell ?actor ?dog out right), about: The same that way.}
  - {say: "tell {dog:animal} to get out back", task: (tell ?actor ?dog out back), about: The same that way.}
  - {say: "tell {dog:animal} to get out towards {where:place}", task: (tell ?actor ?dog out ?where), about: The same at a place.}
  - {say: ["tell {dog:animal} to go out", "tell {dog:animal} to go out ahead"], task: (tell ?actor ?dog go-out ahead), about: It runs far and waits.}
  - {say: "tell {dog:animal} to go out left", task: (tell ?actor ?dog go-out left), about: The same that way.}
  - {say: "tell {dog:animal} to go out right", task: (tell ?actor ?dog go-out right), about: The same that way.}
  - {say: "tell {dog:animal} to go out back", task: (tell ?actor ?dog go-out back), about: The same that way.}
  - {say: "tell {dog:animal} to go out towards {where:place}", task: (tell ?actor ?dog go-out ?where), about: The same at a place.}
events:
  - {say: "the wind blows from {place:place}", fact: (wind ?place), about: A searching dog drifts with it.}
  - {say: "a vehicle passes {place:place}", fact: (vehicle ?place), about: A dog nearby stops and watches.}
  - {say: "{place:place} smells", fact: (smell ?place), about: A searching dog goes to sniff it.}
