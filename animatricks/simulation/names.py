"""What staging asks of the libraries by name. docs/libraries.md says what each is for."""

# Tasks, or the starts of their names
REACT, CARRY_ON = "react-to-", "carry-on-"
TIDY_UP, RESUME, GIVE_UP, ATTEND = "tidy-up", "pick-up-again", "give-up", "attend-to"
LET_BY, SIT_AGAIN = "rise-to-let-by", "sit-again"
GO, GO_TO, STAND_UP = "go", "go-to", "stand-up"
GRAB = "grab"
# Facts
BUSY_WITH, ENGAGES, COMMANDED = "busy-with", "engages", "commanded"
ABSENT, CAME_BY = "absent", "came-by"
RESERVES, FAR_ALONG = "reserves", "far-along-from"
FOR_TWO = "for-two"
OPEN, SHUT, AJAR = "open", "shut", "ajar"
HEADING_FOR = "heading-for"
ON_A_SEAT = (HEADING_FOR, "sitting")  # each says the same as (reserves ?who ?seat sit)
# A2A definitions
START_SEATED, STEP_ASIDE, RIDE_ALONG = "start-seated", "step-aside", "ride-along"
OPEN_THE_WAY, ON_ITS_FEET = "open-the-way", "on-its-feet"
DRAW_IN, HEED = "draw-in", "heed"
# The operator by which a member goes to its place, and the activity of those who wait for a place that is in use
WALK, QUEUE = "walk", "queue"
# Operators that are only getting into position, unless a directive has nothing else
GETTING_THERE: tuple[str, ...] = (
    "walk",
    "stand-up",
    "go-behind",
    "go-to-open",
    "go-to-close",
    "walk-to-edge",
    "walk-to-lean",
    "lying-to-long-sitting",
    "long-sitting-to-perching",
)
GETTING_THERE += tuple(f"{x}-to-standing" for x in ("crouching", "kneeling", "long-sitting", "perching", "leaning"))
# The only operators for someone who is not in the scene
ENTER, WAIT = "enter", "wait"
LEAVE = "leave"
# The parameter of an A2A definition that is given what is left, when the action is taken up again
SECONDS = "seconds"
