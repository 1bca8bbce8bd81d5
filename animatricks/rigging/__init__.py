"""Between a model's own skeleton and the normalised rig: roles, measurements and retargeting."""

from animatricks.rigging.measure import measure_body
from animatricks.rigging.pose import pose_model
from animatricks.rigging.retarget import to_role_clip

__all__ = ["measure_body", "pose_model", "to_role_clip"]
