"""Tells which files below the open paths have changed, as the system reports it."""

import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QStorageInfo, QTimer, Signal

from fqgview.mail.stores.folders import mail_of_state_file
from fqgview.paths import own_prefixes

if TYPE_CHECKING:
    from watchdog.events import FileSystemEvent

_GATHER_MS = 150  # A move is two events, and a delivery several.
_ROOT_CHECK_SECONDS = 2
_MOST_PLACES = 500  # Past this the system may have dropped events, so everything is looked at.
# Changes that another machine makes to these are not reported.
_REMOTE = (
    b"nfs",
    b"cifs",
    b"smb",
    b"afp",
    b"fuse",
    b"macfuse",
    b"9p",
    b"v9fs",
    b"vboxsf",
    b"webdav",
    b"drvfs",
)


class FolderWatcher(QObject):
    """Watches from a thread of its own. While `is_complete` is false, the owner has to poll."""

    changed = Signal()
    started = Signal()  # What changed before this moment was missed.
    _noticed = Signal()

    def __init__(self, parent: QObject, paths: Sequence[Path]) -> None:
        super().__init__(parent)
        self._roots = [path.expanduser().resolve() for path in paths]
        self._own = own_prefixes()
        self._places: set[str] = set()
        self._guard = threading.Lock()
        self._stopped = threading.Event()
        self._stopped.set()
        self.is_complete = False
        self._gather = QTimer(self, singleShot=True, interval=_GATHER_MS)
        self._gather.timeout.connect(self.changed)
        self._noticed.connect(self._gather.start)

    @property
    def has_changes(self) -> bool:
        return bool(self._places)

    def start(self) -> None:
        if self._stopped.is_set():
            self._stopped = threading.Event()
            threading.Thread(target=self._watch, args=[self._stopped], daemon=True).start()

    def stop(self) -> None:
        self.is_complete = False
        self._stopped.set()
        self._gather.stop()

    def take(self) -> list[Path] | None:
        """The places that have changed since the last call, or None if that could be any."""
        with self._guard:
            places, self._places = self._places, set()
        return None if len(places) > _MOST_PLACES else sorted(map(Path, places))

    def dispatch(self, event: "FileSystemEvent") -> None:
        """Called by watchdog, in its thread."""
        paths = [mail_of_state_file(os.fsdecode(path)) for path in (event.src_path, event.dest_path) if path]
        wanted = [
            path
            for path in paths
            if not f"{path}{os.sep}".startswith(self._own)
            and any(map(Path(path).is_relative_to, self._roots))
        ]
        # A new link, and with some versions of watchdog a folder moved in, is not watched: start afresh.
        is_new_folder = event.is_directory and event.event_type == "created"
        if wanted and (is_new_folder or _is_live_link(wanted[-1])):
            self.is_complete = False
            self._stopped.set()
        with self._guard:
            is_first = not self._places
            self._places.update(wanted if len(self._places) <= _MOST_PLACES else ())
        if wanted and is_first:
            with suppress(RuntimeError):  # The window has gone.
                self._noticed.emit()

    def _watch(self, stopped: threading.Event) -> None:
        from watchdog import events
        from watchdog.observers import Observer

        kinds = [
            events.FileCreatedEvent, events.FileDeletedEvent, events.FileModifiedEvent, events.FileMovedEvent,
            events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent,
        ]  # fmt: skip
        observer, is_complete, identities = Observer(), True, list(map(_identity, self._roots))
        observer.start()
        for root in self._roots:
            try:
                # A client replaces an mbox by renaming another over it, which only its folder sees.
                folder = root if root.is_dir() else root.parent
                observer.schedule(self, str(folder), recursive=folder == root, event_filter=kinds)  # type: ignore[arg-type]
                is_complete &= root.exists() and _reports_changes(root)
            except OSError:  # Such as the limit on watches.
                is_complete = False
        if not stopped.is_set():
            self.is_complete = is_complete
            with suppress(RuntimeError):
                self.started.emit()
        # That a watched folder is itself renamed, replaced or unmounted is not reported.
        while not stopped.wait(_ROOT_CHECK_SECONDS):
            if list(map(_identity, self._roots)) != identities:
                self.is_complete = False
                stopped.set()
                with suppress(RuntimeError):
                    self._noticed.emit()
        observer.stop()


def _identity(root: Path) -> tuple[int, int] | None:
    try:
        status = root.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino * root.is_dir()


def _is_live_link(path: str) -> bool:
    """Thunderbird's lock is a link that leads nowhere, and hides no mail."""
    return os.path.islink(path) and os.path.exists(path)  # noqa: PTH110, PTH114 - these never raise


def _reports_changes(root: Path) -> bool:
    """Not on a network, and with no link that leads out of the watched folders."""
    kind = bytes(QStorageInfo(str(root)).fileSystemType().data()).lower()
    if (kind.startswith(_REMOTE) and kind != b"fuseblk") or str(root).startswith("\\\\"):
        return False
    pending = [str(root)] if root.is_dir() else []
    while pending:
        with os.scandir(pending.pop()) as entries:
            for entry in entries:
                if entry.is_symlink() and _is_live_link(entry.path):
                    return False
                if entry.is_dir():
                    pending.append(entry.path)
    return True
