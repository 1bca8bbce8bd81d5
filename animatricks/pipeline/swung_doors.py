"""Locks from before doors had joints. They turned the door's own Thing, where now its leaf's joint turns."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace

from animatricks.animation.timeline import PROP, WORLD, Place, Span
from animatricks.pipeline.locks import Record
from animatricks.scene import Scene
from animatricks.simulation import empty_set
from animatricks.world import World, heading_of, joint_place, part_named


def with_doors_on_joints(scene: Scene, records: Mapping[str, Record]) -> dict[str, Record]:
    jointed = {PROP + name.lower() for name, each in scene.objects.items() if each.spec.joints}
    if not any(span.channels[0] in jointed for record in records.values() for span in record.placings):
        return dict(records)
    world = empty_set(scene)

    def span_of(span: Span) -> Span:
        assert isinstance(span.drive, Place)
        name, place = _on_joint(world, span.channels[0].removeprefix(PROP), span.drive)
        return replace(span, channels=(PROP + name,), drive=place or span.drive)

    return {
        name: replace(
            record,
            placings=tuple(map(span_of, record.placings)),
            deltas=tuple(
                replace(x, placed=dict(_on_joint(world, *y) for y in x.placed.items())) for x in record.deltas
            ),
        )
        for name, record in records.items()
    }


def _on_joint(world: World, name: str, place: Place | None) -> tuple[str, Place | None]:
    if not (place and place.frame == WORLD and name in world.things and world.things[name].has_door):
        return name, place
    (key, part), rest = part_named(world, name), world.places[name]
    turn = math.remainder(heading_of(place.rotation) - heading_of(rest.rotation), math.tau)
    if math.dist(place.position, rest.position) > 1e-3 or not part.joint.is_upright_hinge:
        return name, place
    return key, joint_place(world, key, turn * part.axis[1], place.blend)
