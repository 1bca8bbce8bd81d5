"""Who does what, and when: from a Scene to each character's Performance."""
