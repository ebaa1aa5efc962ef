"""What a change costs in r-devel as a Maildir: on the command line, and in an open window."""

import os
import time
from email.utils import formatdate
from itertools import count
from statistics import median

from indexing import fqgview, medians
from measure import compare, cpu_seconds, show, verdict

IDLE_SECONDS = 20
_numbers = count()


def deliver(mail):
    """A message, as a mail server would deliver it."""
    number = next(_numbers)
    subject = f"Re: [Rd] New pipe operator {number}"
    headers = f"From: ada@example.org\nSubject: {subject}\nDate: {formatdate(time.time() + number)}"
    (mail / "tmp" / "arriving").write_text(f"{headers}\nMessage-ID: <{number}@example.org>\n\nI agree.\n")
    (mail / "tmp" / "arriving").rename(mail / "new" / str(number))


def one_delivery(workspace):
    mail, home = workspace.maildir("r-devel"), workspace.empty("changes")
    for delivered in mail.glob("new/*"):
        delivered.unlink()
    print("Changes to r-devel as a Maildir")
    show("cold", cold := fqgview(home, "index", mail))
    jobs = {
        "no change": lambda: fqgview(home, "index", mail),
        "one delivery": lambda: deliver(mail) or fqgview(home, "index", mail),
        "one deletion": lambda: next(mail.glob("new/*")).unlink() or fqgview(home, "index", mail),
    }
    costs = medians(workspace, jobs)
    compare("delivery / no change", costs["one delivery"], costs["no change"], at_most=2)
    small = min((workspace.data / "r-package-devel").glob("*.txt.gz"))
    show("with a second folder", both := fqgview(home, "index", mail, small))
    compare("second folder / cold", both, cold, at_most=0.25)
    verdict("more disk", both.disk / costs["one deletion"].disk - 1, at_most=0.1)
    os.environ["FQGVIEW_HOME"] = str(home)
    in_the_window(workspace, mail, cold)


def in_the_window(workspace, mail, cold):
    """The search for recovered messages, which runs once for each folder, is held back."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from fqgview.gui.app import prepare
    from fqgview.gui.shell.window import MainWindow

    def wait(seconds=0.01):
        QTimer.singleShot(round(1000 * seconds), (loop := QEventLoop()).quit)
        loop.exec()

    def settle():
        while not all(wait(0.2) or all(worker.idle for worker in window.workers.all) for _ in range(3)):
            pass

    prepare(QApplication([]))
    window = MainWindow()
    window.start([mail], None)
    while not window.mail_view:
        wait()
    view = window.mail_view
    view.indexing.updated.disconnect()
    delays, used = [], []
    for _ in range(workspace.rounds + 1):  # The first loads the decoder.
        settle()
        first, start, before = view.list.model.ids[0], time.perf_counter(), cpu_seconds(os.getpid())
        deliver(mail)
        while view.list.model.ids[0] == first:
            wait()
        delays.append(time.perf_counter() - start)
        settle()
        used.append(cpu_seconds(os.getpid()) - before)
    verdict("seconds until the window lists it", median(delays[1:]), at_most=2)
    verdict("its CPU time, % of cold", 100 * median(used[1:]) / cold.cpu, at_most=1)
    before = cpu_seconds(os.getpid())
    wait(IDLE_SECONDS)
    verdict("idle, % of a core", 100 * (cpu_seconds(os.getpid()) - before) / IDLE_SECONDS, at_most=1)
    window.close()
    window.stop_work()
