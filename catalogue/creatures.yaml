format: 1
creatures:
  human: {about: A person., figure: human, height: 1.75, stance: stand}
