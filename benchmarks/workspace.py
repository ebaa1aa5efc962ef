"""The benchmark's inputs, made once from the list archives."""

import gzip
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

# Not fqgview's own splitter, so that the peers' input does not depend on it.
SEPARATOR = re.compile(rb"^From .* \d\d:\d\d:\d\d \d{4}\r?\n", re.MULTILINE)


def archived_messages(archive):
    return SEPARATOR.split(gzip.decompress(archive.read_bytes()))[1:]


@dataclass(frozen=True)
class Workspace:
    data: Path
    work: Path
    rounds: int

    def empty(self, name):
        folder = self.work / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return folder

    def maildir(self, mailing_list):
        maildir = self.work / f"{mailing_list}.maildir"
        if not maildir.exists():
            archives = sorted((self.data / mailing_list).glob("*.txt.gz"))
            if not archives:
                raise SystemExit(f"no archives in {self.data / mailing_list}")
            unfinished = self.empty("unfinished")
            for name in "cur", "new", "tmp":
                (unfinished / name).mkdir()
            messages = (message for archive in archives for message in archived_messages(archive))
            for number, message in enumerate(messages):
                (unfinished / "cur" / f"{number:06}.example:2,S").write_bytes(message)
            unfinished.rename(maildir)
        return maildir


def notmuch(maildir, database):
    """The start of a notmuch command that keeps its index outside the mail."""
    database.mkdir(exist_ok=True)
    config = database.with_suffix(".config")
    config.write_text(
        f"[database]\npath={database}\nmail_root={maildir}\n[maildir]\nsynchronize_flags=false\n"
    )
    return ["notmuch", f"--config={config}"]
