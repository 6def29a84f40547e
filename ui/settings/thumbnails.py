"""Draws the data picker's thumbnails from the data: `python -m ui.settings.thumbnails`.

They are drawn ahead of time because loading the real data sets would delay the first page.
"""

import base64
import io
from typing import get_args

import numpy as np
from PIL import Image, ImageDraw

from engine.data.dataset import Dataset
from engine.data.named import load
from engine.data.toy import SKEWED_SHAPES
from engine.experiment import DataName, DataSettings
from thetalab.figures import palette

from .data_picker import THUMBNAILS

SIDE = 320
TELLING_COLUMNS = {"iris": [2, 3], "wine": [6, 9], "breast_cancer": [20, 21], "diabetes": [2]}


def _scatter(name: str, data: Dataset) -> Image.Image:
    rows = np.arange(len(data))[:220]
    if name in SKEWED_SHAPES:  # all of the rare class, on top
        rows = np.union1d(rows, np.flatnonzero(data.y))
        rows = rows[np.argsort(data.y[rows], kind="stable")]
    points, y = data.X[rows][:, TELLING_COLUMNS.get(name, slice(None))], data.y[rows]
    if data.is_classification:
        colors = [palette.class_color(k) for k in np.searchsorted(data.classes, y)]
    elif points.shape[1] == 1:
        points, colors = np.column_stack([points, y])[:90], [palette.TRAIN] * 90
    else:
        colors = [palette.POSITIVE if value > 0 else palette.NEGATIVE for value in y]
    points = 16 + (SIDE - 32) * (points - points.min(axis=0)) / np.ptp(points, axis=0)
    image = Image.new("RGBA", (SIDE, SIDE))
    for (x1, x2), color in zip(points, colors, strict=True):
        ImageDraw.Draw(image).circle((x1, SIDE - x2), 10, fill=color)
    return image.resize((72, 72), Image.Resampling.LANCZOS)


def _digit(data: Dataset) -> Image.Image:
    image = Image.new("RGBA", (8, 8), palette.NEGATIVE)
    image.putalpha(Image.fromarray((data.X[3].reshape(8, 8) * 15.9).astype(np.uint8)))
    return image.resize((72, 72), Image.Resampling.NEAREST)


def main() -> None:
    rules = ["/* Made by `python -m ui.settings.thumbnails`. */"]
    for name in get_args(DataName)[:-1]:
        noise = 0.2 if name in ("line", "cubic", "sine") else 0.0
        data = load(DataSettings(name=name, noise=noise))
        png = io.BytesIO()
        (_digit(data) if data.image_order else _scatter(name, data)).quantize(24).save(png, "png")
        url = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
        rules.append(f'.st-key-pick_{name} {{\n  --thumbnail: url("{url}");\n}}')
    THUMBNAILS.write_text("\n".join(rules) + "\n")


if __name__ == "__main__":
    main()
