# Each character plays its own point in these spaces, which `animatricks catalogue learn` fits: see catalogue/learnt/.
gaits:
  walk_cycle: {about: "Each character's own walk.", space: walk}
  run_cycle: {about: "Each character's own run.", space: run}
