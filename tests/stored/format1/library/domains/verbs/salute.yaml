format: 1
verbs:
- say: salute
  task: (salute ?actor)
  action: salute
  about: Plays where it is, by greeting, left_greeting.
- say: salute for {seconds:duration}
  task: (salute ?actor ?seconds)
  action: salute
  about: Plays where it is, by greeting, left_greeting.
