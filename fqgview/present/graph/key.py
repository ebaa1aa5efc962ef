"""The key under a graph: what its signs mean. It names only those that the graph has."""

from collections.abc import Iterator

from fqgview.present.graph.drawing import CELL_STRENGTH, GraphLook, disc, duel_link, lettered, tick
from fqgview.present.graph.shapes import Area, BoxShape, Shape, TextShape, rounded
from fqgview.present.graph.tree import PostTree
from fqgview.present.palette import FOUND, GLOW, LIGHT

KEY_LINE = 16
_SIZE = 11
_SIGN = 20  # The room for one.
_GAP = 12


def key_shapes(look: GraphLook, tree: PostTree, width: float, top: float = 0) -> Iterator[Shape]:
    """In lines of this width, from the left edge and the height `top`."""
    x, y = 0.0, top + KEY_LINE / 2
    for meaning, is_used in _meanings(look, tree).items():
        if is_used:
            length = _SIGN + _SIZE * look.face.width(meaning)
            if x and x + length > width:
                x, y = 0, y + KEY_LINE
            yield from _sign(meaning, look, round(x) + 8, y)
            yield TextShape(x + _SIGN, y, meaning, _SIZE, look.palette.muted)
            x += length + _GAP


def _meanings(look: GraphLook, tree: PostTree) -> dict[str, bool]:
    words, posts = look.words, look.words.graph.posts
    return {
        "passage": True,
        "in the summary": True,
        "answers": bool(tree.knots),
        "longest exchange": bool(tree.duels),
        "settled": words.ending is not None,
        "applied": any(map(words.is_applied, words.patches)),
        "recovered": any(post.recovered for post in posts),
        "new": bool(look.unread),
        "found": bool(look.found),
        "in view": bool(look.accent),
    }


def _sign(meaning: str, look: GraphLook, x: float, y: float) -> Iterator[Shape]:
    palette, point = look.palette, Area(x, y, 0, 0)
    cell, capsule = (
        BoxShape(point.grown(3, 4), 1.5, palette.faded(palette.topic(0), CELL_STRENGTH)),
        point.grown(8, 5),
    )
    match meaning:
        case "passage":
            yield cell
        case "in the summary":
            yield from (BoxShape(point.grown(5, 7), 3, GLOW), cell._replace(fill=LIGHT.topic(0)))
        case "answers":
            yield from lettered(x, y, 13, "3", palette.muted, look)
        case "longest exchange":
            yield duel_link(rounded([(x, y - 6), (x, y + 6)], 0), 0.8, palette.line, palette)
        case "settled" | "applied":
            yield from tick(x, y, 15, palette)
        case "recovered":
            yield BoxShape(capsule, 4, "", palette.muted, dashed=True)
        case "new":
            yield disc(x, y, 9, look.accent, palette)
        case "found":
            yield from (cell, BoxShape(point.grown(5, 6), 4, "", FOUND, 2))
        case "in view":
            yield BoxShape(capsule, 4, "", palette.text, 1.6)
