"""Has conversations analysed, and again when the mail, the methods or the topic count change."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from fqgview.analysis.model import Options
from fqgview.gui.background.workers import Workers
from fqgview.gui.common.settings import settings
from fqgview.gui.conversation.state import Reading
from fqgview.library.model import ConversationRow
from fqgview.plugins import Kind, installed
from fqgview.present.thread import PreparedThread
from fqgview.services import analysing, listing, marking
from fqgview.services.serving import Paths
from fqgview.text.display import counted
from fqgview.userdata.topic_edits import TopicEdits


class Loader(QObject):
    """Asks a worker for the wanted conversation, and hands the result to the `Reading`."""

    told = Signal(str)
    lost = Signal(str)  # Why the conversation cannot be shown.
    moved = Signal(str)  # The id that it has now.
    edited = Signal(object)  # The job that stores the edit of its topics.

    def __init__(self, paths: Paths, workers: Workers, reading: Reading) -> None:
        super().__init__(reading)
        self._paths, self._workers, self._reading = paths, workers, reading
        self.options = _saved_options()
        self.query = ""
        self.wanted: str | None = None
        self.loading = False
        self._arrive: Callable[[], None] | None = None
        self._recut: TopicEdits | None = None
        self._mail_changed = False
        reading.edited.connect(self._save_edits)

    def open(self, id: str, arrive: Callable[[], None]) -> None:
        self.wanted, self._arrive, self._recut = id, arrive, None
        self._workers.database.cancel("follow")
        self.reopen()

    def reopen(self) -> None:
        if self.wanted:
            self.loading = True
            job = partial(
                analysing.open_thread, self._paths, self.wanted, self.options, self.query, self._recut
            )
            self._workers.analysis.submit(job, self._show, slot="open", failed=self._fail)

    def stop(self) -> None:
        self._workers.analysis.cancel("open")
        self._workers.database.cancel("follow")
        self.wanted, self.loading = None, False

    def use(self, options: Options) -> None:
        self.options, saved = options, settings()
        saved.setValue("summarizer", options.summarizer)
        saved.setValue("segmenter", options.segmenter)
        saved.setValue("hybrid-percent", round(100 * options.hybrid_weight))
        self.reopen()

    def recut(self, change: int) -> None:
        """Ask for more or fewer topics."""
        current = (self._recut and self._recut.count) or len(self._reading.analysis.topics)
        if current + change >= 1 and not self._arrive:
            self._recut = replace(self._reading.edits, count=current + change)
            self.reopen()

    def reset_topics(self) -> None:
        if not self._arrive:
            self._recut = TopicEdits()
            self.reopen()

    def follow_changes(self) -> None:
        self._mail_changed = self.loading
        if self.wanted and not self.loading and not self._arrive:
            job = partial(listing.follow, self._paths, self.wanted, self._reading.prepared.keys)
            self._workers.database.submit(job, self._followed, slot="follow")

    def _followed(self, row: ConversationRow | None) -> None:
        if row is None:
            self.stop()
            self.lost.emit("This conversation is no longer in the mail.")
        elif (row.id, row.revision) != (self.wanted, self._reading.prepared.revision):
            self.wanted = row.id
            self.moved.emit(row.id)
            self.reopen()

    def _show(self, thread: PreparedThread) -> None:
        arrive, recut = self._arrive, self._recut
        self._arrive, self._recut, self.loading = None, None, False
        before = self._reading.edits if recut else thread.edits
        self._reading.show(thread, same=arrive is None)
        if arrive:
            arrive()
        if recut:
            self._save_edits(before)
            if recut.count and (found := len(thread.analysis.topics)) < recut.count:
                self.told.emit(f"This conversation does not divide into more than {counted(found, 'topic')}.")
        if thread.analysis.problems:
            self.told.emit("; ".join(thread.analysis.problems))
        if self._mail_changed:
            self.follow_changes()

    def _fail(self, reason: str) -> None:
        self._recut, self.loading = None, False
        if self._arrive:
            self.lost.emit(f"This conversation cannot be shown: {reason}")
        elif self._mail_changed:
            self.follow_changes()
        else:
            self.told.emit(reason)

    def _save_edits(self, before: TopicEdits) -> None:
        reading = self._reading
        self.edited.emit(
            partial(marking.edit_topics, self._paths, reading.prepared.keys, reading.edits, before)
        )


def _saved_plugin(kind: Kind, usual: str) -> str:
    name = settings().text(kind.value, usual)
    return name if name == usual or name in installed(kind) else usual  # It may have been uninstalled since.


def _saved_options() -> Options:
    saved, usual = settings(), Options()
    return Options(
        summarizer=_saved_plugin(Kind.SUMMARIZER, usual.summarizer),
        segmenter=_saved_plugin(Kind.SEGMENTER, usual.segmenter),
        hybrid_weight=saved.number("hybrid-percent", round(100 * usual.hybrid_weight)) / 100,
    )
