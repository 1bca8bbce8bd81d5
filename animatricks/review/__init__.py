"""Looking at a shot: pictures, contact sheets and films, drawn without a graphics card."""

from animatricks.review.floor_plan import check_plan_path, write_floor_plan
from animatricks.review.labels import captions, font
from animatricks.review.options import SUFFIXES, PreviewOptions, check_request
from animatricks.review.page import Take, review_page
from animatricks.review.posing import PosedEntity, moves
from animatricks.review.preview import Progress, contact_sheet, film_frames, render_frame, write_preview
from animatricks.review.textures import decoded

__all__ = [
    "SUFFIXES",
    "PosedEntity",
    "PreviewOptions",
    "Progress",
    "Take",
    "captions",
    "check_plan_path",
    "check_request",
    "contact_sheet",
    "decoded",
    "film_frames",
    "font",
    "moves",
    "render_frame",
    "review_page",
    "write_floor_plan",
    "write_preview",
]
