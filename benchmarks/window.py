"""Measures how quickly the window starts, follows the slider and keeps responding.

    python benchmarks/window.py DATA

DATA holds the R project's list archives as r-devel/ and r-package-devel/, and modern-list.tar.xz. It needs a
display. With --html, only the HTML threads of the modern list are measured.
"""

import argparse
import compileall
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from statistics import median
from time import perf_counter

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

import fqgview
from fqgview import paths
from fqgview.gui.app import prepare
from fqgview.gui.shell.window import MainWindow

STARTS = 15
STEPS = 200
# The largest threads of the modern list: by its formatting, and by its text.
HTML_THREADS = ("tracing an overflow error", "Unknown setting registry name")

# Both programs run under this, which ends them once their first frame is painted.
UNTIL_PAINTED = """
import os, sys
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

class Watcher(QObject):
    def eventFilter(self, target, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: os._exit(0))
        return False

def watched(application, run=QApplication.exec):
    watcher = Watcher()
    for widget in application.topLevelWidgets():
        widget.installEventFilter(watcher)
    return run()

QApplication.exec = watched
"""
EMPTY = "application = QApplication([]); window = QMainWindow(); window.show(); application.exec()"
FQGVIEW = "from fqgview.cli import main; main()"


def start_up(folder: Path) -> None:
    compileall.compile_dir(Path(fqgview.__file__).parent, quiet=1)
    programs = {"empty": [EMPTY], "the welcome view": [FQGVIEW], "a folder": [FQGVIEW, str(folder)]}
    times: dict[str, list[float]] = {name: [] for name in programs}
    for _ in range(STARTS):
        for name, (code, *arguments) in programs.items():
            began = perf_counter()
            subprocess.run([sys.executable, "-c", UNTIL_PAINTED + code, *arguments], check=True)
            times[name].append(perf_counter() - began)
    empty = median(times.pop("empty"))
    for name, taken in times.items():
        print(f"Start-up with {name}: {ratio(median(taken), empty)} of an empty PySide6 window")


def longest_stall(finished: Callable[[], object]) -> float:
    """Run the event loop until `finished`, and return the longest gap between ticks of a 2 ms timer."""
    ticks, loop = [perf_counter()], QEventLoop()

    def tick() -> None:
        ticks.append(perf_counter())
        if finished():
            loop.quit()

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    return max(later - earlier for earlier, later in pairwise(ticks))


def index(window: MainWindow, begin: Callable[[], object]) -> float:
    QTimer.singleShot(0, begin)
    before = window.mail_view
    return longest_stall(
        lambda: (
            window.mail_view is not before
            and window.mail_view.indexing.complete
            and window.mail_view.pane.isVisible()
        )
    )


def open_thread(window: MainWindow, subject: str) -> float:
    view = window.mail_view
    view.list.search.set_order("Most messages")
    view.list.search.setText(f'subject:"{subject}"')
    searching = longest_stall(lambda: subject in view.loader.query and window.workers.database.idle)
    QTimer.singleShot(0, lambda: view.list.view.selectRow(0))
    opening = longest_stall(lambda: subject.lower() in view.reading.graph.subject.lower())
    return max(searching, opening, pause())


def pause() -> float:
    end = perf_counter() + 1
    return longest_stall(lambda: perf_counter() > end)


def read_through(window: MainWindow) -> float:
    """Select the longest sentence, open every fold and page down to the end, all from the event loop."""
    pane = window.mail_view.pane
    text = pane.text.full

    def steps() -> Iterator[bool]:
        pane.go_to_sentence(max(pane.reading.graph.sentences, key=lambda each: len(each.text)).index)
        for row in text.page:
            if row.folded:
                yield False
                text.set_open(row, True)
        pane.text.scroll_to_top()
        while not text.at_end():
            yield False
            text.scroll_by(text.viewport().height())

    remaining = steps()
    return longest_stall(lambda: next(remaining, True))


def html_threads(window: MainWindow, archive: Path, folder: Path) -> dict[str, float]:
    with tarfile.open(archive) as packed:
        packed.extractall(folder, filter="data")
    stalls = {"indexing the modern list": index(window, lambda: window.open_mail([folder]))}
    for subject in HTML_THREADS:
        stalls[f'opening "{subject}"'] = open_thread(window, subject)
        longest_stall(lambda: window.workers.previewer.idle)
        print(f"Thread: {window.mail_view.pane.header.overview.text()}")
        slider_step(window, "highlighting HTML")
        window.mail_view.length.reset()
        stalls[f'reading all of "{subject}"'] = read_through(window)
    return stalls


def slider_step(window: MainWindow, mode: str) -> None:
    slider = window.mail_view.pane.header.slider.slider
    steps, repaints = [], []
    for step in range(STEPS):
        began = perf_counter()
        slider.setValue((step + 1) * slider.maximum() // STEPS)
        QApplication.processEvents()
        stepped = perf_counter()
        window.update()
        QApplication.processEvents()
        steps.append(stepped - began)
        repaints.append(perf_counter() - stepped)
    print(f"Slider step, {mode}: {ratio(median(steps), median(repaints))} of a plain repaint")


def ratio(seconds: float, baseline: float) -> str:
    return f"{1000 * seconds:.1f} ms, {seconds / baseline:.2f} times the {1000 * baseline:.1f} ms"


def plain_threads(window: MainWindow, data: Path) -> dict[str, float]:
    december = sorted((data / "r-devel").glob("2020-December*"))
    window.start([data / "r-package-devel"])
    stalls = {"starting up and indexing r-package-devel": index(window, lambda: None)}
    stalls["changing to another folder"] = index(window, lambda: window.open_mail(december))
    stalls['opening "New pipe operator"'] = open_thread(window, "New pipe operator")
    longest_stall(lambda: window.workers.previewer.idle)
    print(f"Thread: {window.mail_view.pane.header.overview.text()}")
    slider_step(window, "highlighting")
    window.mail_view.pane.toggle_mode()
    slider_step(window, "summary only")
    window.mail_view.pane.toggle_mode()
    window.mail_view.pane.body.toggle_graph_only()
    slider_step(window, "graph only")
    window.mail_view.pane.body.toggle_graph_only()
    window.mail_view.length.reset()
    stalls["indexing all of r-devel"] = index(window, lambda: window.open_mail([data / "r-devel"]))
    stalls['opening "Bug list summary"'] = open_thread(window, "Bug list summary")
    print(f"Thread: {window.mail_view.pane.header.overview.text()}")
    return stalls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--html", action="store_true")
    arguments = parser.parse_args()
    data = arguments.data
    with tempfile.TemporaryDirectory() as home:
        os.environ["FQGVIEW_HOME"] = home
        if not arguments.html:
            start_up(data / "r-package-devel")
        prepare(application := QApplication([]))
        window = MainWindow()
        if arguments.html:
            index(window, lambda: window.start([paths.resource("demo")]))
        stalls = {} if arguments.html else plain_threads(window, data)
        stalls |= html_threads(window, data / "modern-list.tar.xz", Path(home, "modern"))
        for work, stall in stalls.items():
            print(f"Longest stall while {work}: {1000 * stall:.0f} ms")
        window.close()
        window.stop_work()
        application.quit()


if __name__ == "__main__":
    main()
