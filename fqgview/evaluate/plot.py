"""Draws figures against summary length, as SVG."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import mean

Table = Mapping[str, Mapping[str, Sequence[float]]]

LEFT, TOP, WIDTH, HEIGHT = 50, 40, 280, 300
PANEL, LEGEND = 350, 170
METHOD_COLOURS = ("#000000", "#d55e00", "#0072b2", "#009e73", "#cc79a7")
BASELINE_DASHES = ("12,3", "5,4", "8,3,2,3", "2,3")
STYLES = [f'stroke="{colour}" stroke-width="2"' for colour in METHOD_COLOURS] + [
    f'stroke="#777" stroke-dasharray="{dashes}"' for dashes in BASELINE_DASHES
]


def line_charts(tables: Mapping[str, Table]) -> str:
    """A chart for each table, with a line for each row. The columns are lengths, such as "15%"."""
    right = PANEL * len(tables) + 10
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{right + LEGEND}" height="{TOP + HEIGHT + 50}" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for number, (title, table) in enumerate(tables.items()):
        parts += _chart(title, table, LEFT + PANEL * number)
    for number, (name, style) in enumerate(zip(next(iter(tables.values())), STYLES, strict=True)):
        y = TOP + 22 * number
        parts += f'<path d="M{right} {y}h32" {style}/>', _text(right + 40, y + 4, name, "start")
    return "\n".join([*parts, "</svg>\n"])


def _chart(title: str, table: Table, left: int) -> Iterator[str]:
    percents = [int(column.rstrip("%")) for column in next(iter(table.values()))]
    xs = [left + WIDTH * (percent - percents[0]) / (percents[-1] - percents[0]) for percent in percents]
    yield _text(left + WIDTH / 2, TOP - 18, title)
    yield _text(left + WIDTH / 2, TOP + HEIGHT + 40, "summary length")
    for x, percent in zip(xs, percents, strict=True):
        yield _text(x, TOP + HEIGHT + 20, f"{percent}%")
    for tenth in range(0, 11, 2):
        yield f'<path d="M{left} {_y(tenth / 10)}h{WIDTH}" stroke="#ddd"/>'
        yield _text(left - 8, _y(tenth / 10) + 4, str(tenth / 10), "end")
    for row, style in zip(table.values(), STYLES, strict=True):
        points = " ".join(f"{x:.0f},{_y(mean(values))}" for x, values in zip(xs, row.values(), strict=True))
        yield f'<polyline points="{points}" fill="none" {style}/>'


def _y(value: float) -> int:
    return round(TOP + HEIGHT * (1 - value))


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{text}</text>'
