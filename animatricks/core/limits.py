"""What a scene or a file may ask for. Each is far above real use, and stops a slip before it fills the memory."""

LONGEST = 6 * 3600.0  # seconds of anything
MOST_TEXT = 32 * 10**6  # bytes of a file that people type
MOST_DATA = 10**9  # bytes of a file that a program wrote
MOST_PEOPLE = 2000
MOST_CHARACTER_FRAMES = 10_000_000  # in one bake
MOST_ROUNDS = 100_000  # of a repeat, times those of the repeats round it
DEEPEST = 100  # brackets within brackets
AGES = 2, 100  # years
