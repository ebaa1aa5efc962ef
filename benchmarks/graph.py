"""Measures the graph's layout against the analysis, and pointing, panning, zooming and the slider against a
plain repaint of the window.

    python benchmarks/graph.py DATA

DATA holds the R project's list archives as r-devel/. It needs a display. Times are the CPU time of the
window's own thread.
"""

import argparse
import gzip
import mailbox
import os
import random
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import sleep, thread_time

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QBrush, QColor, QPainterPath, QPen
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView

from fqgview.api import analyse, open_mail
from fqgview.gui.app import prepare
from fqgview.gui.graph.painter import typeface
from fqgview.gui.graph.view import GraphView
from fqgview.gui.shell.window import MainWindow
from fqgview.present.graph.drawing import GraphDrawing
from fqgview.present.graph.shapes import BoxShape, TextShape
from fqgview.present.graph.tree import PostTree
from fqgview.present.graph.words import GraphWords
from fqgview.present.graph.zoom import Zoom

STEPS = 60
INVENTED_MESSAGES = 1000, 1500  # Each has two fragments.
SEPARATOR = re.compile(rb"^(?=From .* \d\d:\d\d:\d\d \d{4}\r?$)", re.MULTILINE)


def extract(archives: list[Path], subject: str, file: Path) -> Path:
    """Copy the messages with a subject into one mbox."""
    wanted = re.compile(rb"^Subject:.*" + re.escape(subject.encode()), re.MULTILINE)
    texts = (gzip.decompress(archive.read_bytes()) for archive in archives)
    messages = (message for text in texts if wanted.search(text) for message in SEPARATOR.split(text))
    file.write_bytes(b"".join(message for message in messages if wanted.search(message)))
    return file


def invent(file: Path, messages: int) -> Path:
    """One thread of made-up words, in which each message answers two passages of a recent one."""
    chance = random.Random(0)
    words = ["".join(chance.choices("aeioubdgklmnprst", k=chance.randint(3, 8))) for _ in range(3000)]
    passages: list[list[str]] = []
    box = mailbox.mbox(file)
    for number in range(messages):
        own = [f"We {' the '.join(chance.choices(words, k=chance.randint(4, 12)))}." for _ in range(2)]
        parent = chance.randrange(max(0, number - 30), number) if number else None
        quotes = ["", ""] if parent is None else [f"> {passage}\n\n" for passage in passages[parent]]
        passages.append(own)
        box.add(
            f"From: Person {number % 40} <p{number % 40}@example.org>\nSubject: Invented\n"
            f"Date: Mon, 3 Mar 2025 {number // 120:02}:{number // 2 % 60:02}:{number % 2:02} +0000\n"
            f"Message-ID: <{number}@example.org>\n"
            + ("" if parent is None else f"In-Reply-To: <{parent}@example.org>\n")
            + f"\n{quotes[0]}{own[0]}\n\n{quotes[1]}{own[1]}\n"
        )
    box.close()
    return file


def wait(ready: Callable[[], object]) -> None:
    while not ready():
        QTest.qWait(50)


def cost(action: Callable[[], object]) -> float:
    """In milliseconds, with the painting that it leads to."""
    began = thread_time()
    action()
    QApplication.processEvents()
    return 1000 * (thread_time() - began)


def turns_until_drawn(view: GraphView) -> list[float]:
    """The cost of each turn of the event loop. The last is counted together with the painting."""
    costs = []
    while view.is_busy:
        sleep(0.002)
        costs.append(cost(lambda: None))
    return [*costs[:-1], sum(costs[-1:]) + cost(lambda: None)]


def measure(window: MainWindow, file: Path) -> None:
    before = window.mail_view
    window.open_mail([file])
    wait(lambda: window.mail_view is not before and window.mail_view.indexing.complete)
    mail_view = window.mail_view
    wait(lambda: mail_view.pane.isVisible() and all(worker.idle for worker in window.workers.all))
    graph, view = mail_view.reading.graph, mail_view.pane.graph
    print(f"{graph.subject}: {len(graph.posts)} posts, {len(graph.fragments)} fragments")
    measure_layout(file, view)
    repaint = median(cost(window.update) for _ in range(STEPS))
    print(f"  Plain repaint: {repaint:.1f} ms")

    def report(name: str, costs: list[float]) -> None:
        print(f"  {name}: {median(costs) / repaint:.1f} times a repaint; longest {max(costs):.0f} ms")

    cells = (view.row_area(n * len(graph.fragments) // STEPS).center() for n in range(STEPS))
    report("Pointing", [cost(lambda at=at: view.point_at(view.port_at(at.toPointF()))) for at in cells])
    view.point_at(None)
    slider = mail_view.pane.header.slider.slider
    start, positions = slider.value(), range(0, slider.maximum() + 1, slider.maximum() // STEPS)
    report(
        "Slider step", [cost(lambda position=position: slider.setValue(position)) for position in positions]
    )
    slider.setValue(start)

    zooms, pans, rests = [], [], []
    while view.step == len(zooms):
        pans += [cost(lambda way=way: view.pan(QPoint(6, 9) * way)) for way in [1] * 5 + [-1] * 5]
        zooms.append(cost(lambda: view.zoom(1)))
        rests.append(turns_until_drawn(view))
    closest = view.drawing
    while view.step:
        zooms.append(cost(lambda: view.zoom(-1)))
        rests.append(turns_until_drawn(view))
    report("Panning", pans)
    report("Zoom step", zooms)
    stall, total = max(map(max, rests)), max(map(sum, rests))
    print(f"  Drawing anew when the wheel rests: longest stall {stall:.0f} ms, and {total:.0f} ms in all")
    measure_graphics_view(closest)


def measure_layout(file: Path, view: GraphView) -> None:
    with open_mail(file) as mail:
        conversation = max(mail.conversations(), key=lambda each: len(each.messages))
    analysis, room = analyse(conversation), (view.width(), view.height())

    def lay_out() -> None:
        Zoom(PostTree.of(analysis.graph), GraphWords(analysis), typeface()).fitted(room)

    analysing = min(cost(lambda: analyse(conversation)) for _ in range(3))
    layout = min(cost(lay_out) for _ in range(3))
    print(f"  Layout: {layout:.0f} ms, {layout / analysing:.3f} of the analysis")


def measure_graphics_view(drawing: GraphDrawing) -> None:
    """The alternative to painting what is in view: a scene with an item for every shape."""
    scene, pen, brush = QGraphicsScene(), QPen(QColor("grey")), QBrush(QColor("blue"))
    view = QGraphicsView(scene)

    def fill() -> None:
        for shape in drawing.ground(drawing.area):
            if isinstance(shape, TextShape):
                scene.addSimpleText(shape.text).setPos(shape.x, shape.y)
                continue
            path = QPainterPath()
            if isinstance(shape, BoxShape):
                path.addRoundedRect(QRectF(*shape.area), shape.radius, shape.radius)
            else:
                path.moveTo(*shape.points[0])
                for n in range(1, len(shape.points), 3):
                    path.cubicTo(*shape.points[n], *shape.points[n + 1], *shape.points[n + 2])
            scene.addPath(path, pen, brush)
        view.grab()

    print(f"  A QGraphicsView of the closest zoom takes {cost(fill):.0f} ms to fill and paint")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    archives = sorted((parser.parse_args().data / "r-devel").glob("2020-*.txt.gz"))
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as mail:
        os.environ["FQGVIEW_HOME"] = home
        files = [
            extract(archives, "New pipe operator", Path(mail, "pipe.mbox")),
            *(invent(Path(mail, f"{size}.mbox"), size) for size in INVENTED_MESSAGES),
        ]
        prepare(application := QApplication([]))
        window = MainWindow()
        window.start([])
        window.resize(1366, 768)
        wait(lambda: window.has_begun)
        for file in files:
            measure(window, file)
        window.close()
        window.stop_work()
        application.quit()


if __name__ == "__main__":
    main()
