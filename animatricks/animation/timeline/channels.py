"""The names of everything that an Anim can drive, and which of them stand in each other's way."""

from __future__ import annotations

from collections.abc import Iterable

from animatricks.core.errors import unknown_name
from animatricks.core.model.body import ALL_ROLES, FINGERS, LEG_JOINTS, LEGS, SIDES, TAIL, opposite
from animatricks.core.model.clip import RoleClip

# A joint's rotation is the channel named after its role.
HIPS_SHIFT = "hips.shift"
ROOT_POSITION = "root.position"
ROOT_HEADING = "root.heading"
WEIGHT = "weight"  # where the centre of mass is, between the feet
POSTURE = "posture"
GLANCE = "glance"
PRESENCE = "presence"
MANNER = "manner:"  # a channel for each, so that several combine
MORPH = "morph:"
PROP = "prop:"
PARTNER = "partner:"
IDLE = {part: f"idle:{part}" for part in ("legs", "trunk", "arms")}  # which idle pose is asked for
# What a Gesture adds to. Any arm that is free goes along with the trunk; an arm's own channel is for one that it needs.
GESTURE = {part: f"gesture:{part}" for part in ("trunk", "head", "face", *SIDES)}

PAW_SHIFTS = {leg: f"{leg}Foot.shift" for leg in LEGS}  # a quadruped's, from under its shoulder or hip, in legs
HEAD_SHIFT = "head.shift"  # a quadruped's y of -1 brings its muzzle to the ground
SHIFTS = (*PAW_SHIFTS.values(), HEAD_SHIFT)

SPINE = ("spine", "chest", "upperChest")
ARM = {side: tuple(side + part for part in ("Shoulder", "UpperArm", "LowerArm", "Hand")) for side in SIDES}
LEG = {side: tuple(side + part for part in ("UpperLeg", "LowerLeg", "Foot", "Toes")) for side in SIDES}
DIGITS = {side: tuple(side + finger + bone for finger, bones in FINGERS.items() for bone in bones) for side in SIDES}

LIMBS: dict[str, tuple[str, ...]] = {
    **{f"{side}_hand": ARM[side] for side in SIDES},
    **{f"{side}_foot": LEG[side] for side in SIDES},
    "hips": ("hips", HIPS_SHIFT),
    "head": ("neck", "head"),
    "gaze": ("leftEye", "rightEye"),
}
HANDLES = ("hand", "other_hand", *LIMBS)

_PARTS: dict[str, tuple[str, ...]] = {
    **{f"{side}_arm": ARM[side] + DIGITS[side] for side in SIDES},
    **{f"{side}_arm_to_wrist": ARM[side] for side in SIDES},
    **{f"{side}_fingers": DIGITS[side] for side in SIDES},
    **{f"{side}_leg": LEG[side] for side in SIDES},
    "arms": ARM["left"] + DIGITS["left"] + ARM["right"] + DIGITS["right"],
    "legs": LEG["left"] + LEG["right"],
    "trunk": SPINE,
    "head": ("neck", "upperNeck", "head", HEAD_SHIFT, "jaw", "leftEye", "rightEye"),
    "tail": TAIL,
    **{
        f"{end.lower()}_legs": tuple(leg + part for leg in LEGS if end in leg for part in (*LEG_JOINTS, "Foot.shift"))
        for end in ("Front", "Hind")
    },
    "hips": (*LIMBS["hips"], WEIGHT, POSTURE),
    "pelvis": ("hips",),
    "root": (ROOT_POSITION, ROOT_HEADING),
    "face": (MORPH,),
}
for _part in ("trunk", "head", "face"):
    _PARTS[_part] += (GESTURE[_part],)
for _side in SIDES:
    for _part in ("arms", f"{_side}_arm", f"{_side}_arm_to_wrist"):
        _PARTS[_part] += (GESTURE[_side],)
for _part, _channel in IDLE.items():
    _PARTS[_part] += (_channel,)
_PARTS["legs"] += _PARTS["front_legs"] + _PARTS["hind_legs"]
_PARTS["upper_body"] = _PARTS["trunk"] + _PARTS["head"] + _PARTS["arms"] + _PARTS["face"] + TAIL
_PARTS["lower_body"] = _PARTS["root"] + _PARTS["hips"] + _PARTS["legs"]
PARTS = tuple(dict.fromkeys((*_PARTS, *ALL_ROLES)))


def position_of(handle: str) -> str:
    return f"{handle}.position"


def rotation_of(handle: str) -> str:
    return f"{handle}.rotation"


HANDLE_OF = {channel(handle): handle for handle in LIMBS for channel in (position_of, rotation_of)}


def _rivals() -> dict[str, tuple[str, ...]]:
    rivals: dict[str, tuple[str, ...]] = {channel: LIMBS[handle] for channel, handle in HANDLE_OF.items()}
    # The hips can be placed and turned by different children; any other limb is claimed whole.
    rivals[position_of("hips")], rivals[rotation_of("hips")] = (HIPS_SHIFT,), ("hips",)
    for channel, joints in list(rivals.items()):
        for joint in joints:
            rivals[joint] = (*rivals.get(joint, ()), channel)
    return rivals


RIVALS = _rivals()  # a handle's joints, and a joint's handles
# The channel of a gesture that gives way to whatever has one of these.
GESTURE_UNDER = {
    **{channel: GESTURE[side] for side in SIDES for channel in (ARM[side][1], position_of(f"{side}_hand"))},
    "head": GESTURE["head"],
}


def resolve_handle(name: str, working_side: str) -> str:
    """The handle's full name: `hand` is the working side's."""
    if name not in HANDLES:
        raise unknown_name("handle", name, HANDLES)
    return {"hand": f"{working_side}_hand", "other_hand": f"{opposite(working_side)}_hand"}.get(name, name)


def within(channels: Iterable[str], parts: Iterable[str]) -> tuple[str, ...]:
    """Those of the channels that belong to the named body parts or roles. A handle belongs where its limb does."""
    wanted: set[str] = set()
    for part in parts:
        if part not in PARTS:
            raise unknown_name("body part", part, PARTS)
        wanted.update(_PARTS.get(part, (part,)))

    def belongs(channel: str) -> bool:
        if channel in HANDLE_OF:
            return RIVALS[channel][0] in wanted
        return channel in wanted or channel.startswith(PROP) or (channel.startswith(MORPH) and MORPH in wanted)

    return tuple(filter(belongs, channels))


def channels_of(clip: RoleClip) -> tuple[str, ...]:
    """The clip's mask."""
    optional = {HIPS_SHIFT: clip.hips_shift, ROOT_POSITION: clip.travel, ROOT_HEADING: clip.heading}
    return (
        *clip.rotations,
        *clip.shifts,
        *(channel for channel, values in optional.items() if values is not None),
        *(MORPH + name for name in clip.morphs),
    )
