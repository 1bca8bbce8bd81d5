"""Between a model's own skeleton and the normalised rig: roles, measurements and retargeting."""

from animatricks.rigging.measure import measure_body
from animatricks.rigging.pose import pose_model
from animatricks.rigging.retarget import to_role_clip
from animatricks.rigging.roles import find_roles

__all__ = ["find_roles", "measure_body", "pose_model", "to_role_clip"]
