# The sentences that directives may use, and the planner's task for each.
format: 1
verbs:
  - say: greet
    task: (!greet ?actor)
    about: Waves hello.
