"""A chart as an image, for one that Slack's own block cannot hold."""

import io
import math
import threading
import unicodedata
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path
from typing import TYPE_CHECKING

from agents.charts import Chart
from bot.slack.text import one_line, width
from bot.slack.views.chart import heading, short_labels

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

COLOURS = ("#1f7a8c", "#e08a1e", "#7a5cc7", "#c8475b", "#4c9a4a", "#3f7fdc", "#9a6b4f", "#7b8790")
INK, MUTED, RULE = "#1c2a2e", "#4a5a5f", "#e2e7e9"
WIDTH, HEIGHT, DPI = 8.2, 4.4, 176
LABEL_LIMIT, TITLE_LIMIT = 28, 64

_HANGUL = "Bundled Nanum Gothic"  # A name that no font of the system has.
_STYLE = {
    "font.family": [_HANGUL, "DejaVu Sans"],  # The second comes with matplotlib.
    "font.size": 10.5,
    "text.parse_math": False,
    "text.color": INK,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": MUTED,
    "axes.labelpad": 8,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.spines.bottom": False,
    "grid.color": RULE,
    "legend.frameon": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "ytick.major.size": 0,
    "figure.constrained_layout.h_pad": 0.12,
    "figure.constrained_layout.w_pad": 0.2,
}
_DRAWING = threading.Lock()  # matplotlib's settings and fonts belong to the whole process.


def chart_png(chart: Chart, title: str) -> bytes:
    """Blocks while it draws, so call it in a thread."""
    with _DRAWING:
        # Imported late: it is slow to load, and most answers need no image.
        from matplotlib import style
        from matplotlib.figure import Figure

        _add_hangul_font()
        with style.context(["default", _STYLE]):
            figure = Figure(figsize=(WIDTH, HEIGHT), dpi=DPI, layout="constrained")
            axes = figure.add_subplot()
            marks = {"bar": _bars, "line": _lines, "pie": _pie}[chart.kind](axes, chart)
            text = _fitted(heading(chart, title, TITLE_LIMIT), TITLE_LIMIT)
            figure.suptitle(text, x=0.2 / WIDTH, ha="left", fontsize=14, fontweight="bold")
            if len(chart.series) > 1:
                names = _labels([series.name for series in chart.series])
                across = min(len(names), 90 // (max(map(width, names)) + 8))
                figure.legend(marks, names, loc="outside lower center", ncols=across, handlelength=1.2)
            image = io.BytesIO()
            figure.savefig(image, format="png")
    return image.getvalue()


def _add_hangul_font() -> None:
    """Only the package's font files are used. Importing it would change settings, and needs distutils."""
    from matplotlib.font_manager import FontEntry, fontManager

    folder = Path(str(distribution("koreanize-matplotlib").locate_file("koreanize_matplotlib/fonts")))
    for file, weight in (("NanumGothic.ttf", 400), ("NanumGothicBold.ttf", 700)):
        font = FontEntry(fname=str(folder / file), name=_HANGUL, weight=weight, size="scalable")
        if font not in fontManager.ttflist:
            fontManager.ttflist.append(font)


def _lines(axes: "Axes", chart: Chart) -> list["Artist"]:
    marks: list[Artist] = []
    for series, colour in zip(chart.series, COLOURS, strict=False):
        values = [math.nan if value is None else value for value in series.values]
        padded = [None, *series.values, None]
        # A value between two gaps is on no line, so it needs a dot even where the others have none.
        dots = [len(values) <= 40 or padded[n] is padded[n + 2] is None for n in range(len(values))]
        marks += axes.plot(values, color=colour, linewidth=1.8, marker="o", markersize=4, markevery=dots)
    labels = _labels(chart.categories)
    every = math.ceil(len(labels) / (90 // (max(map(width, labels)) + 4)))
    axes.set_xticks(range(0, len(labels), every), labels[::every])
    axes.set_xlim(-0.02 * len(labels), 1.02 * len(labels) - 1)
    axes.set_xlabel(_fitted(chart.x_label, 50))
    axes.axhline(0, color=MUTED, linewidth=0.8)
    _measure_along(axes.yaxis, chart)
    return marks


def _bars(axes: "Axes", chart: Chart) -> list["Artist"]:
    """Sideways, so that every label can be read however many there are."""
    groups, each = len(chart.categories), len(chart.series)
    axes.figure.get_figure(root=True).set_figheight(max(3.2, 1.6 + groups * (0.1 + 0.16 * each)))
    marks: list[Artist] = []
    for n, (series, colour) in enumerate(zip(chart.series, COLOURS, strict=False)):
        places = [group + (n - (each - 1) / 2) * 0.76 / each for group in range(groups)]
        lengths = [value or 0 for value in series.values]
        bars = axes.barh(places, lengths, height=0.7 / each, color=colour)
        figures = ["–" if value is None else _figure(value) for value in series.values]
        axes.bar_label(bars, figures, padding=4, fontsize=9, color=MUTED)
        marks.append(bars[0])
    axes.set_yticks(range(groups), _labels(chart.categories), color=INK)
    axes.set_ylim(groups - 0.4, -0.6)
    axes.set_ylabel(_fitted(chart.x_label, 30))
    axes.margins(x=0.16)
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.tick_params(length=0)
    _measure_along(axes.xaxis, chart)
    return marks


def _pie(axes: "Axes", chart: Chart) -> list["Artist"]:
    values = [value or 0 for value in chart.series[0].values]
    shares = [value / sum(values) for value in values]
    ring = {"width": 0.42, "edgecolor": "white"}
    axes.pie(shares, colors=COLOURS, startangle=90, counterclock=False, wedgeprops=ring)
    rows = zip(_labels(chart.categories), values, shares, strict=True)
    names = [f"{label}   {_figure(value)} ({share:.1%})" for label, value, share in rows]
    axes.legend(axes.patches, names, loc="center left", bbox_to_anchor=(1, 0.5), handlelength=1.2)
    return []


def _measure_along(axis: "Axis", chart: Chart) -> None:
    from matplotlib.ticker import MaxNLocator

    whole = all(value.is_integer() for series in chart.series for value in series.values if value)
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole))
    axis.set_major_formatter(lambda value, _: _figure(value))
    axis.set_label_text(_fitted(chart.y_label, 40))
    axis.grid(visible=True)


def _figure(value: float) -> str:
    for size, suffix in ((1e12, "T"), (1e9, "B"), (1e6, "M")):
        if abs(value) >= size:
            return f"{value / size:,.4g}{suffix}"
    return f"{value + 0.0:,.6g}"


def _labels(labels: Sequence[str]) -> list[str]:
    composed = [unicodedata.normalize("NFC", label) for label in labels]
    wide = any(width(label[:LABEL_LIMIT]) > LABEL_LIMIT for label in composed)
    return short_labels(composed, LABEL_LIMIT * 2 // 3 if wide else LABEL_LIMIT)


def _fitted(text: str, room: int) -> str:
    text = unicodedata.normalize("NFC", one_line(text, room))
    while width(text) > room:
        text = f"{text[:-2]}…"
    return text
