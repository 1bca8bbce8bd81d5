"""A mesh that has no skeleton, rigged and made a shot, so that any format can hold it."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from animatricks.core.errors import Source, unknown_name
from animatricks.core.maths import Vec3, quat
from animatricks.core.model.body import BIPED, QUADRUPED
from animatricks.core.model.shot import Entity, Shot
from animatricks.library import load_library
from animatricks.library.assets import load_model
from animatricks.pipeline.converting import STOCK_FIGURE, USUAL_RATE, check_height


def rigged_mesh(path: Path, kind: str, height: float | None, up: Vec3 | None, facing: Vec3 | None) -> Shot:
    """A bare mesh with a skeleton for this type of creature, standing still."""
    check_height(height)
    creatures = load_library().creatures
    if (creature := creatures.get(kind.lower())) is None:
        raise unknown_name("type", kind, creatures)
    plan = BIPED if creature.figure == STOCK_FIGURE else QUADRUPED
    from animatricks.rigging.autorig import fit_rig  # its solvers are slow to import

    model = fit_rig(load_model(path), plan, height or creature.height, Source(str(path)), up, facing)
    roles = {name: node for node, name in enumerate(model.skeleton.names)}
    entity = Entity(path.stem, "character", model, np.zeros((3, 1)), quat.identity(1), roles=roles)
    return Shot(USUAL_RATE, 1, (entity,))
