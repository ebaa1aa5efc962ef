"""Measures how quickly the window starts, follows the slider and keeps responding.

    python benchmarks/window.py DATA

DATA holds the R project's list archives as r-devel/ and r-package-devel/. It needs a display.
"""

import argparse
import compileall
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from statistics import median
from time import perf_counter

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

import fqgview
from fqgview.gui.app import prepare
from fqgview.gui.shell.window import MainWindow

STARTS = 15
STEPS = 200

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
    stall = longest_stall(lambda: view.loader.query and not view.loader.loading)
    return max(stall, pause())


def pause() -> float:
    end = perf_counter() + 1
    return longest_stall(lambda: perf_counter() > end)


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as home:
        os.environ["FQGVIEW_HOME"] = home
        start_up(data / "r-package-devel")
        prepare(application := QApplication([]))
        window = MainWindow()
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
        for work, stall in stalls.items():
            print(f"Longest stall while {work}: {1000 * stall:.0f} ms")
        window.close()
        window.stop_work()
        application.quit()


if __name__ == "__main__":
    main()
