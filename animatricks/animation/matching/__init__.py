"""Motion matching: a studio's own takes, played along a character's reserved path in place of the fitted models."""

from animatricks.animation.matching.blending import with_takes
from animatricks.animation.matching.matcher import Match, match_takes
from animatricks.animation.matching.repertoire import suited_pace

__all__ = ["Match", "match_takes", "suited_pace", "with_takes"]
