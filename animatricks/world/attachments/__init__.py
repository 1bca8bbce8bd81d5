"""The scene graph through time: each thing's path, from the sockets that it hangs from."""

from animatricks.world.attachments.rolling import on_its_wheels, rolls
from animatricks.world.attachments.scene_graph import Carrier, Placing, SceneGraph, placings_in

__all__ = ["Carrier", "Placing", "SceneGraph", "on_its_wheels", "placings_in", "rolls"]
