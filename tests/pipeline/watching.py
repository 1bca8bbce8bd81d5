"""Where a character's skin and the things round it are."""

import numpy as np

from animatricks import bake, load_scene
from animatricks.core.maths import quat
from animatricks.core.model.mesh import posed_vertices
from animatricks.core.model.shot import entity_matrices
from animatricks.core.model.skeleton import world_matrices
from animatricks.rigging.measuring.measure import measure_body
from tests.layouts import write_scene
from tests.support import shared


class Watched:
    """A baked one-person scene, read through its skin and nodes."""

    def __init__(self, folder, body, objects, directives, at=(0, 2), use=(), **more):
        cast = {"height": body} if isinstance(body, float) else {"model": str(shared(f"data/characters/{body}"))}
        character = {"at": at if isinstance(at, str) else list(at), "hand": "right", **cast, **more}
        data = {"objects": objects, "characters": {"ann": character}, "directives": {"ann": directives}}
        self.scene = load_scene(write_scene(data | {"use": list(use)}, folder))
        self.shot = bake(self.scene)
        self.entities = {entity.name: entity for entity in self.shot.entities}
        self.world = {name: entity_matrices(entity) for name, entity in self.entities.items()}
        self.ann = self.entities["ann"]
        self.body = measure_body(self.ann.model, cast.get("height"))

    def frames(self, action):
        found = next(each for each in self.shot.actions if each.action == action)
        return range(int(np.ceil(found.start * self.shot.fps)), int(found.end * self.shot.fps) + 1)

    def joint(self, role):
        return self.world["ann"][self.ann.roles[role], :, :3, 3]

    def point(self, name, local):
        """(frames, 3)."""
        return (self.world[name][0] @ np.r_[local, 1])[:, :3]

    def mark(self, name, role):
        """A place on the skin, carried by its joint, (frames, 3)."""

        body, node = self.body, self.ann.roles[role]
        in_model = quat.rotate(quat.inverse(body.to_body_rotation), np.subtract(body.marks[name], body.to_body_shift))
        local = np.linalg.inv(world_matrices(body.t_pose)[node, 0]) @ np.r_[in_model / body.to_body_scale, 1]
        return (self.world["ann"][node] @ local)[:, :3]

    def skin(self, frame):
        return np.concatenate([posed_vertices(mesh, self.world["ann"][:, frame]) for mesh in self.ann.model.meshes])

    def first_move(self, name):
        """The last frame before a thing leaves its place."""
        track = self.point(name, (0, 0, 0))
        return int(np.argmax(np.linalg.norm(track - track[0], axis=1) > 5e-4)) - 1
