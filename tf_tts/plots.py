"""Pictures of alignments, mels and lengths, as PNG bytes."""

import io
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np


def plot(title: str, mels: Mapping[str, np.ndarray], alignment: np.ndarray | None = None) -> bytes:
    """Stacks an `alignment` [steps, symbols] over labelled `mels`, each [T, mels], on one colour scale."""
    panels = [] if alignment is None else [(alignment, "symbol", "decoder step", (0.0, 1.0))]
    if mels:
        limits = (min(mel.min() for mel in mels.values()), max(mel.max() for mel in mels.values()))
        panels += [(mel, f"{label} mel", "frame", limits) for label, mel in mels.items()]
    figure = _figure(8, 0.6 + 2.2 * len(panels))
    figure.suptitle(textwrap.shorten(title, 100, placeholder="..."), fontsize=10, parse_math=False)
    for axes, (image, rows, columns, (low, high)) in zip(
        figure.subplots(len(panels), squeeze=False)[:, 0], panels, strict=True
    ):
        axes.imshow(image.T, origin="lower", aspect="auto", interpolation="none", vmin=low, vmax=high)
        axes.set(xlabel=columns, ylabel=rows)
    return _png(figure)


def histograms(columns: Mapping[str, Sequence[float]]) -> bytes:
    """How many clips have each value, side by side for each named measure."""
    figure = _figure(4 * len(columns), 2.6)
    for axes, (name, values) in zip(figure.subplots(1, len(columns), squeeze=False)[0], columns.items(), strict=True):
        axes.hist(values, bins=30)
        axes.set(xlabel=name, ylabel="clips")
    return _png(figure)


def scatter(title: str, points: np.ndarray, labels: Sequence[str]) -> bytes:
    """`points` [N, 2], with a colour for each label."""
    figure = _figure(6, 6)
    axes = figure.subplots()
    axes.scatter(points[:, 0], points[:, 1], c=np.unique(labels, return_inverse=True)[1], cmap="tab20", s=14)
    axes.set(title=title, xticks=[], yticks=[])
    return _png(figure)


def _figure(width: float, height: float) -> Any:
    from matplotlib.figure import Figure  # here, so that a run which draws nothing does not load it

    return Figure(figsize=(width, height), dpi=90, layout="constrained")


def _png(figure: Any) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a title in a script that the font lacks
        figure.savefig(buffer, format="png")
    return buffer.getvalue()
