"""The graph in its pane: fitted, zoomed and panned, and painted in layers."""

from collections.abc import Collection, Iterator

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from fqgview.gui.common.appearance import appearance
from fqgview.gui.common.stepper import Stepper
from fqgview.gui.conversation.state import Reading
from fqgview.gui.graph.painter import Layer, paint, typeface
from fqgview.present.graph.drawing import GraphDrawing
from fqgview.present.graph.geometry import Geometry
from fqgview.present.graph.look import GraphLook
from fqgview.present.graph.shapes import Shape
from fqgview.present.graph.tree import Port, PostTree, fragments_of
from fqgview.present.graph.words import GraphWords
from fqgview.present.graph.zoom import STEP, Zoom

_KEPT_IN_VIEW = 80  # Pixels of the picture that no drag can push out of the pane.
_AROUND_REVEALED = 50
_MANY_POSTS = 200
_REST_MS = 90
_PAUSE_MS = 10  # After the text is painted, which is a long turn too.


class GraphCanvas(QWidget):
    """Shows the open conversation's graph. `GraphView` adds the pointer and the keyboard.

    Nothing is laid out until it is needed, so a hidden graph costs nothing.
    """

    changed = Signal()  # The look, the zoom or what is pointed at.

    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(240, 120)
        self._reading = reading
        self.keeps_scale = False  # While the passage pane takes some of its height.
        self.pointed: Port | None = None
        self.step = 0  # Of the zoom, from the fitted graph.
        self._look: GraphLook | None = None
        self._zoom: Zoom | None = None
        self._fitted: Geometry | None = None
        self._drawing: GraphDrawing | None = None
        self._origin = QPoint()
        self._on_page: Collection[int] = ()  # The posts whose text is in view.
        self._lit: frozenset[int] = frozenset()  # Fragments.
        # A large graph is laid out in turns. While the wheel turns, and until then, its picture is stretched.
        self._stepper = Stepper(self)
        self._stretch, self._zoomed_at = 1.0, QPointF()
        self._ground = Layer(self, lambda area: self.drawing.ground(area))
        self._lights = Layer(self, lambda area: self.drawing.lights(area, self._lit))
        reading.opened.connect(self._open)
        reading.restyled.connect(self._restyle)
        reading.cut.connect(self._light)
        reading.selected.connect(self._show_selection)
        appearance().changed.connect(self._follow_appearance)

    @property
    def is_ready(self) -> bool:
        """Not until a conversation is open, nor while others hear of a new one before this pane does."""
        return self._look is not None and self._look.words.graph is self._reading.graph

    @property
    def is_busy(self) -> bool:
        """A new drawing is on its way."""
        return self._stepper.isActive()

    @property
    def look(self) -> GraphLook:
        assert self._look
        return self._look

    @property
    def tree(self) -> PostTree:
        return self._reading.prepared.tree

    @property
    def drawing(self) -> GraphDrawing:
        if self._drawing is None:
            self._zoom = self._zoom or Zoom(self.tree, self.look.words, typeface(), appearance().text_scale)
            self._fitted = self._zoom.fitted((self.width(), self.height()))
            self._origin = self._origin if self.step else QPoint()
            self._drawing = self._at_step()
        return self._drawing

    def rect_of(self, port: Port) -> QRect:
        """Where a cell or a capsule is in the pane."""
        return QRectF(*self.drawing.geometry.area_of(port)).toRect().translated(self._origin)

    def picture_rect(self) -> QRect:
        return QRectF(*self.drawing.area).toRect().translated(self._origin)

    def port_at(self, point: QPointF) -> Port | None:
        at = point - self._origin.toPointF()
        is_settled = self.is_ready and not self.is_busy
        return self.drawing.geometry.port_at((at.x(), at.y())) if is_settled else None

    def point_at(self, port: Port | None) -> None:
        if port != self.pointed:
            self.pointed = port
            self.changed.emit()
            self.update()

    def fit(self) -> None:
        self.step = 0
        self._show(None)

    def zoom(self, steps: int, at: QPointF | None = None) -> None:
        """What is at a point stays there: by default the selected cell, or else the middle."""
        if not self.is_ready or not self._reading.graph.posts:
            return
        assert self.drawing and self._zoom and self._fitted
        step = max(0, min(self.step + steps, len(self._zoom.steps(self._fitted)) - 1))
        if step != self.step:
            self._stretch *= STEP ** (step - self.step)
            self.step, self._zoomed_at = step, at or self._zoom_centre()
            self._begin_zoom()
        elif not step:
            self.fit()

    def pan(self, by: QPoint) -> None:
        self._move_to(self._origin + by)

    def reveal(self, port: Port) -> None:
        """Move as little as will show it, with some of what is around it."""
        if self.is_ready and self.isVisible() and not self.rect().contains(place := self.rect_of(port)):
            around = _AROUND_REVEALED
            place.adjust(-around, -around, around, around)
            x = max(-place.left(), min(0, self.width() - place.right()))
            y = max(-place.top(), min(0, self.height() - place.bottom()))
            self.pan(QPoint(x, y))

    def follow(self, posts: Collection[int]) -> None:
        """Keep up with the text, in which these are in view."""
        if posts != self._on_page:
            self._on_page = posts
            if posts and self.is_ready and self.isVisible() and (self._drawing or self.step):
                places = (self.rect_of(Port(post)) for post in posts)
                if not any(map(self.rect().intersects, places)):
                    self.reveal(Port(min(posts)))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = appearance().colours
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.shared.surface))
            if self.is_ready and not self._zoom and len(self._reading.graph.posts) >= _MANY_POSTS:
                self._stepper.run(self._lay_out(), _PAUSE_MS)
            elif self.is_ready:
                signs = list(self._signs(self.drawing))
                painter.translate(self._zoomed_at * (1 - self._stretch))
                painter.scale(self._stretch, self._stretch)
                for layer in self._ground, self._lights:
                    painter.drawPixmap(0, 0, layer.picture(self._origin))
                painter.translate(self._origin)
                paint(painter, signs)
                painter.resetTransform()
            if self.hasFocus():
                painter.fillRect(0, 0, self.width(), 2, QColor(colours.accent))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.step or (self.keeps_scale and event.size().width() == event.oldSize().width()):
            self._show_selection()
        else:
            self.fit()

    def _lay_out(self) -> Iterator[object]:
        yield self.drawing
        yield self.drawing.regions.placed_labels
        self.update()

    def _at_step(self) -> GraphDrawing:
        assert self._zoom and self._fitted
        steps = self._zoom.steps(self._fitted)
        self.step = min(self.step, len(steps) - 1)
        geometry = self._zoom.closer(self._fitted, *steps[self.step]) if self.step else self._fitted
        return GraphDrawing(geometry, self.look)

    def _begin_zoom(self) -> None:
        if len(self._reading.graph.posts) < _MANY_POSTS:
            for _ in self._draw_zoomed():
                pass
        else:
            self._stepper.run(self._draw_zoomed(), _REST_MS)
            self.update()

    def _draw_zoomed(self) -> Iterator[object]:
        assert self._zoom and self._fitted
        if self.step:
            yield from self._zoom.measuring(self._zoom.steps(self._fitted)[self.step][0])
        else:  # The pane may have another size by now.
            self._fitted = self._zoom.fitted((self.width(), self.height()))
        yield (drawing := self._at_step())
        yield drawing.regions.placed_labels
        before, point = self.drawing.geometry, self._zoomed_at - self._origin.toPointF()
        place = QPointF(*drawing.geometry.counterpart((point.x(), point.y()), before))
        self._show(drawing)
        self._move_to((self._zoomed_at - place).toPoint() if self.step else QPoint())

    def _signs(self, drawing: GraphDrawing) -> Iterator[Shape]:
        """What changes with every move of the pointer and every scroll of the text."""
        yield from drawing.in_view(self._on_page)
        if self.pointed and self.pointed.fragment is None:
            yield from drawing.writer(self.pointed.post)
        for fragment in {self._reading.fragment, self.pointed and self.pointed.fragment}:
            if isinstance(fragment, int):
                yield from drawing.exchange(fragment)

    def _open(self, same: bool) -> None:
        """New mail keeps the zoom. The reading goes on to announce its style and its cut."""
        self._look = self._zoom = self.pointed = None
        self._on_page, self.step = (), self.step if same else 0
        self._show(None)

    def _restyle(self) -> None:
        reading, colours = self._reading, appearance().colours
        graph, focus = reading.graph, reading.focus
        self._look = GraphLook(
            GraphWords(reading.analysis),
            typeface(),
            colours.shared,
            colours.accent,
            reading.marked,
            fragments_of(graph, focus.sentences) if focus else None,
            fragments_of(graph, reading.prepared.hits.sentences),
        )
        if self._drawing and self._stretch != 1:
            self._begin_zoom()
        else:
            self._show(self._drawing and GraphDrawing(self._drawing.geometry, self._look))

    def _follow_appearance(self) -> None:
        if self._look:
            self._zoom = self._drawing = None
            self._restyle()

    def _light(self) -> None:
        if (lit := fragments_of(self._reading.graph, self._reading.summary.sentences())) != self._lit:
            self._lit = lit
            self._lights.discard()
            self.update()

    def _show(self, drawing: GraphDrawing | None) -> None:
        self._drawing, self._stretch = drawing, 1
        self._stepper.stop()
        self._ground.discard()
        self._lights.discard()
        self.changed.emit()
        self.update()

    def _show_selection(self) -> None:
        if self.is_ready and (fragment := self._reading.fragment) is not None:
            self.reveal(Port.of(self._reading.graph, fragment))
        self.changed.emit()
        self.update()

    def _zoom_centre(self) -> QPointF:
        if (fragment := self._reading.fragment) is not None:
            centre = self.rect_of(Port.of(self._reading.graph, fragment)).center()
            if self.rect().contains(centre):
                return centre.toPointF()
        return self.rect().center().toPointF()

    def _move_to(self, origin: QPoint) -> None:
        picture = self.drawing.area
        x = max(_KEPT_IN_VIEW - picture.width, min(origin.x(), self.width() - _KEPT_IN_VIEW))
        y = max(_KEPT_IN_VIEW - picture.height, min(origin.y(), self.height() - _KEPT_IN_VIEW))
        self._origin = QPoint(round(x), round(y))
        self.update()
