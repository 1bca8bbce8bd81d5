"""MP4 files that play anywhere: H.264 in 4:2:0, at the shot's exact rate."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from PIL import Image

_BT601, _BT709, _SRGB = 6, 1, 13  # H.273's codes for the matrix, the primaries and the transfer curve
# With its macroblock tree on, x264 can give different bytes for the same pictures.
_QUALITY = {"crf": "20", "preset": "veryfast", "x264-params": "mbtree=0"}


def exact_rate(fps: float) -> Fraction:
    """23.976023… is 24000/1001."""
    return Fraction(fps).limit_denominator(1001)


def encode_mp4(pictures: Iterable[Image.Image], size: tuple[int, int], rate: Fraction) -> bytes:
    """A picture with an odd side gets its last row or column twice, since 4:2:0 needs even ones."""
    width, height = size
    # The index is moved to the front, for players that stream, and that takes a real file.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "film.mp4"
        with av.open(str(path), "w", options={"movflags": "+faststart"}) as container:
            stream = container.add_stream("libx264", rate, _QUALITY)
            stream.width, stream.height, stream.pix_fmt = width + width % 2, height + height % 2, "yuv420p"
            codec = stream.codec_context
            codec.thread_count = 1  # the same bytes on any number of cores
            codec.colorspace, codec.color_primaries, codec.color_trc = _BT601, _BT709, _SRGB
            for number, picture in enumerate(pictures):
                pixels = np.pad(np.asarray(picture), ((0, height % 2), (0, width % 2), (0, 0)), "edge")
                frame = av.VideoFrame.from_ndarray(pixels, "rgb24")
                frame.pts, frame.time_base = number, 1 / rate
                container.mux(stream.encode(frame))
            container.mux(stream.encode(None))
        return path.read_bytes()
