"""The graph above its caption, which says what is pointed at or else what the signs mean."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from fqgview.gui.common.appearance import appearance
from fqgview.gui.common.widgets import Panel, across, button, down
from fqgview.gui.graph.painter import paint
from fqgview.gui.graph.view import GraphView
from fqgview.present.graph.look import KEY_LINE, key_shapes
from fqgview.present.graph.shapes import Shape, TextShape
from fqgview.present.graph.tree import Port

_SIZE = 12
_LINES = 3
_MARGIN = 10


class Caption(Panel):
    """It stands still under the graph: a tooltip would cover the very cells that pointing lights."""

    def __init__(self, view: GraphView) -> None:
        super().__init__(role="caption")
        self._view = view
        self.zoom_out = button("−", partial(view.zoom, -1), "step", "Zoom out")
        self.zoom_in = button("+", partial(view.zoom, 1), "step", "Zoom in")
        self.fit = button("Fit", view.fit, "step", "Show the whole graph")
        self.setLayout(across(None, self.zoom_out, self.zoom_in, self.fit, margins=(0, 0, 8, 0), spacing=3))
        view.changed.connect(self._follow)
        appearance().changed.connect(self._measure)
        self._measure()

    def shapes(self) -> Iterator[Shape]:
        view, scale = self._view, appearance().text_scale
        if view.pointed:
            yield from self._description(view.pointed, (self.width() / scale - 2 * _MARGIN) / _SIZE)
        else:
            yield from key_shapes(view.look, view.tree, self.zoom_out.x() / scale - 2 * _MARGIN)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._view.is_ready:
            with QPainter(self) as painter:
                painter.scale(appearance().text_scale, appearance().text_scale)
                painter.translate(_MARGIN, 3 if self._view.pointed else 10)
                paint(painter, self.shapes())

    def _description(self, port: Port, room: float) -> Iterator[Shape]:
        look = self._view.look
        facts, sentence = look.words.describe(port)
        yield TextShape(
            0, KEY_LINE / 2, look.face.elided(facts, room, bold=True), _SIZE, look.palette.text, True
        )
        for n, line in enumerate(look.face.wrapped(sentence, room, _LINES - 1), 1):
            yield TextShape(0, (n + 0.5) * KEY_LINE, line, _SIZE, look.palette.text)

    def _follow(self) -> None:
        """Nobody needs the buttons while the pointer is on a cell, and the sentence needs their room."""
        for control in self.zoom_out, self.zoom_in, self.fit:
            control.setVisible(self._view.pointed is None)
        self.update()

    def _measure(self) -> None:
        self.setFixedHeight(round((_LINES * KEY_LINE + 5) * appearance().text_scale))


class GraphPane(QWidget):
    """The graph and its caption."""

    def __init__(self, view: GraphView) -> None:
        super().__init__()
        self.caption = Caption(view)
        self.setLayout(down(view, self.caption))
