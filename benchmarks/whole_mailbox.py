"""Times every view, command and export of a whole mailbox, with the window's longest stall during each.

    python benchmarks/whole_mailbox.py FOLDER [--copies 10] [--me ADDRESS] [--no-exports]

FOLDER holds .eml files, such as those of patch-list.tar.xz. They are copied, with other IDs and subjects for
each further copy. A stall is the CPU time of the window's process between two ticks of a timer, so that
other programs on the machine do not count. It ends with the ratios for a second chronology and a delivery.
"""

import argparse
import os
import re
import tempfile
import time
from contextlib import ExitStack
from email.utils import formatdate
from functools import partial
from itertools import pairwise
from pathlib import Path

from measure import cpu_seconds, verdict
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from fqgview.analysis.length import Length
from fqgview.export.protocol import Content
from fqgview.gui.app import prepare
from fqgview.gui.background import printing
from fqgview.gui.shell.window import MainWindow
from fqgview.present.list_views import VIEW_LABELS
from fqgview.present.selection import Selection
from fqgview.services.exporting import ExportedThread, installed_formats
from fqgview.userdata import store
from fqgview.userdata.model import Change, MarkKind, UserMark

EVERYTHING = "after:1990"
QUIET_SECONDS = 0.2


def copy_mail(source, folder, copies):
    folder.mkdir()
    for file in sorted(source.glob("*.eml")):
        head, gap, body = file.read_bytes().partition(b"\n\n")
        (folder / file.name).write_bytes(head + gap + body)
        for copy in range(1, copies):
            ids = re.compile(rb"(?mi)^(?:Message-ID|In-Reply-To|References):.*(?:\n[ \t].*)*")
            altered = ids.sub(lambda field, copy=copy: field[0].replace(b"<", b"<%d." % copy), head)
            altered = re.sub(rb"(?m)^Subject: .*", rb"\g<0> copy%d" % copy, altered)
            (folder / f"{copy}-{file.name}").write_bytes(altered + gap + body)


class Stopwatch:
    def __init__(self, window):
        self.window, self.longest = window, 0

    def time(self, name, action, is_over=lambda: True):
        """Run the action from the event loop until the workers are idle. Returns the CPU time of them all."""
        ticks, loop, used = [time.process_time()], QEventLoop(), cpu_seconds(os.getpid())
        began = busy_at = time.perf_counter()
        own = time.process_time()

        def tick():
            nonlocal busy_at
            ticks.append(time.process_time())
            if not (all(worker.idle for worker in self.window.workers.all) and is_over()):
                busy_at = time.perf_counter()
            elif time.perf_counter() - busy_at > QUIET_SECONDS:
                loop.quit()

        timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(tick)
        QTimer.singleShot(0, lambda: (action(), timer.start()))
        loop.exec()
        timer.stop()
        stall = 1000 * max(later - earlier for earlier, later in pairwise(ticks))
        workers = cpu_seconds(os.getpid()) - used - (time.process_time() - own)
        self.longest = max(self.longest, stall)
        print(f"  {name:<38}{busy_at - began:7.2f} s {workers:7.2f} s CPU {stall:6.0f} ms stall", flush=True)
        return workers


def chronologies(watch, view, folder):
    def search(query):
        view.list.search.setText(query)

    def deliver():
        headers = f"From: ada@example.org\nSubject: A late note\nDate: {formatdate()}"
        (folder / "late.eml").write_text(f"{headers}\n\nThe kiln is cold.\n")

    def listed(query):
        return lambda: view.loader.query == query and not view.catalogue.undecided

    toggle, page = watch.window.menus.actions["chronology"].trigger, view.chronology
    watch.time("search by date", lambda: search(EVERYTHING), listed(EVERYTHING))
    first = watch.time("first chronology", toggle, lambda: page.is_complete)
    second = watch.time("second chronology", page.expire, lambda: page.is_complete)
    count = len(page.shown.ids)
    delivery = watch.time("a delivery", deliver, lambda: len(page.shown.ids) > count)
    last = page.pages.count() - 1
    watch.time("its last page", lambda: (page.pages.setCurrentIndex(last), page.pages.activated.emit(last)))
    chronology = page.shown
    watch.time("leaving it", toggle)
    watch.time("no search", lambda: search(""), listed(""))
    return chronology, second / first, delivery / first


def views_and_commands(watch, view):
    def trigger(id):
        return watch.window.menus.actions[id].trigger

    for number, label in [*enumerate(VIEW_LABELS)][::-1]:
        watch.time(
            f"view: {label}", lambda n=number: view.list.show_view(n), lambda: not view.catalogue.undecided
        )
    watch.time("view: People, again", lambda: view.list.show_view(len(VIEW_LABELS) - 1))
    watch.time("view: People, by name", lambda: view.list.people.field.setText("a"))
    watch.time("view: All mail, again", lambda: view.list.show_view(0))
    for query in "kernel", "from:masahiro", "why does the build fail?", "is:settled", "":
        watch.time(
            f"search: {query}",
            lambda q=query: view.list.search.setText(q),
            lambda q=query: view.loader.query == q,
        )
    watch.time("command: end of the list", lambda: view.list.view.scrollToBottom())
    watch.time("command: next unread", trigger("next-unread"))
    watch.time("command: select all", view.list.view.selectAll)
    for id in "star", "mute", "toggle-read":
        watch.time(f"command: {id}, on all", trigger(id))
        watch.time("command: undo", trigger("undo"))
    watch.time("digest", trigger("digest"))
    bar, slider = view.digest.view.verticalScrollBar(), view.digest.slider.slider
    for _ in range(3):
        watch.time("digest: to its end", lambda: bar.setValue(bar.maximum()))
    watch.time("digest: longest", lambda: slider.setValue(slider.maximum()))
    watch.time("digest: usual length", view.length.reset)


def exports(watch, view, chronology, file):
    """The list's digest and chronology, and the graph of its longest conversation."""
    digest, shown = view.digest.shown, {Content.CHRONOLOGY: chronology}
    watch.time("leaving the digest", watch.window.menus.actions["digest"].trigger)
    watch.time("order: Most messages", lambda: view.list.search.set_order("Most messages"))
    watch.time("opening the longest", lambda: view.list.view.go_to(0))
    shown[Content.GRAPH] = ExportedThread(
        view.paths, Selection.of(view.reading.analysis, Length.parse("15%"))
    )
    for format in *installed_formats()[0], *printing.PAINTED:
        job = partial(printing.write, format, shown.get(format.content, digest), file)
        watch.time(
            f"export: {format.content} as {format.name}", partial(view.status.run, "", job, lambda _: None)
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--copies", type=int, default=1)
    parser.add_argument("--me", default="nathan@kernel.org", help="whose views these are")
    parser.add_argument("--no-exports", action="store_true")
    arguments = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as work, ExitStack() as ending:
        os.environ["FQGVIEW_HOME"], folder = str(Path(work, "home")), Path(work, "mail")
        copy_mail(arguments.folder, folder, arguments.copies)
        store.apply(Change((UserMark.new(MarkKind.ME, (), [folder], arguments.me),)))
        prepare(QApplication([]))
        window = MainWindow()
        ending.callback(window.stop_work)
        ending.callback(window.close)
        window.resize(1366, 768)
        watch = Stopwatch(window)

        def is_indexed():
            if window.mail_view:
                window.mail_view.catalogue.backlog.stop()  # Or it would do the first chronology's work.
            return window.mail_view and window.mail_view.indexing.complete

        watch.time("indexing", lambda: window.start([folder]), is_indexed)
        view = window.mail_view
        view.indexing.updated.disconnect()
        chronology, second, delivery = chronologies(watch, view, folder)
        views_and_commands(watch, view)
        if not arguments.no_exports:
            exports(watch, view, chronology, Path(work, "exported"))
        verdict("second chronology / first", second, at_most=0.1)
        verdict("a delivery / first chronology", delivery, at_most=0.1)
        verdict("longest stall, ms", watch.longest, at_most=100)


if __name__ == "__main__":
    main()
