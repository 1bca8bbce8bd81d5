"""Looking at a shot: pictures, contact sheets and films, drawn without a graphics card."""

from animatricks.review.options import PreviewOptions, check_request
from animatricks.review.preview import contact_sheet, render_frame, write_preview

__all__ = ["PreviewOptions", "check_request", "contact_sheet", "render_frame", "write_preview"]
