format: 1
verbs:
  - say: "tidy {untidy:furniture} onto {store:furniture}"
    task: (tidy ?actor ?untidy ?store)
    about: Clears away the reading matter, then looks round.
