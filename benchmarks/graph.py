"""Measures how the graph keeps up with the slider, on a long thread and on very large ones.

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
from time import thread_time

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from fqgview.gui.app import prepare
from fqgview.gui.shell.window import MainWindow

STEPS = 100
INVENTED_MESSAGES = 1500
SEPARATOR = re.compile(rb"^(?=From .* \d\d:\d\d:\d\d \d{4}\r?$)", re.MULTILINE)


def extract(archives: list[Path], subject: str, file: Path) -> Path:
    """Copy the messages with a subject into one mbox."""
    wanted = re.compile(rb"^Subject:.*" + re.escape(subject.encode()), re.MULTILINE)
    texts = (gzip.decompress(archive.read_bytes()) for archive in archives)
    messages = (message for text in texts if wanted.search(text) for message in SEPARATOR.split(text))
    file.write_bytes(b"".join(message for message in messages if wanted.search(message)))
    return file


def invent(file: Path) -> Path:
    """One thread of made-up words, in which each message answers two passages of a recent one."""
    chance = random.Random(0)
    words = ["".join(chance.choices("aeioubdgklmnprst", k=chance.randint(3, 8))) for _ in range(3000)]
    passages: list[list[str]] = []
    box = mailbox.mbox(file)
    for number in range(INVENTED_MESSAGES):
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


def measure(window: MainWindow, file: Path) -> None:
    before = window.mail_view
    window.open_mail([file])
    wait(lambda: window.mail_view is not before and window.mail_view.indexing.complete)
    mail_view = window.mail_view
    mail_view.list.search.set_order("Most messages")
    QTest.qWait(500)
    mail_view.list.view.selectRow(0)
    wait(lambda: mail_view.pane.isVisible() and all(worker.idle for worker in window.workers.all))
    graph, slider = mail_view.reading.graph, mail_view.pane.header.slider.slider
    print(f"{graph.subject}: {len(graph.posts)} posts, {len(graph.fragments)} fragments")

    start, span = slider.value(), slider.maximum() - slider.minimum()
    steps, repaints = [], []
    for step in range(STEPS + 1):
        steps.append(cost(lambda step=step: slider.setValue(slider.minimum() + span * step // STEPS)))
        repaints.append(cost(window.update))
    ratio = median(steps) / median(repaints)
    print(f"  Slider step: {median(steps):.1f} ms, {ratio:.2f} times a repaint; longest {max(steps):.0f} ms")
    print(f"  Resizing with the whole graph: {cost(lambda: window.resize(1300, 768)):.0f} ms")
    window.resize(1366, 768)
    slider.setValue(start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    archives = sorted((parser.parse_args().data / "r-devel").glob("*.txt.gz"))
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as mail:
        os.environ["FQGVIEW_HOME"] = home
        files = [
            extract(archives, "New pipe operator", Path(mail, "pipe.mbox")),
            extract(archives, "Bug list summary", Path(mail, "bugs.mbox")),
            invent(Path(mail, "invented.mbox")),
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
