"""The benchmark's inputs, made once from the list archives."""

import gzip
import re
import shutil
import tarfile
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
    baseline: Path | None = None  # The `fqgview` program of an earlier version.

    def empty(self, name):
        folder = self.work / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return folder

    def maildir(self, mailing_list):
        return self._maildir(mailing_list, self._messages(mailing_list))

    def modern_maildir(self):
        def messages():
            with tarfile.open(self.data / "modern-list.tar.xz") as archive:
                yield from (archive.extractfile(item).read() for item in archive if item.isfile())

        return self._maildir("modern-list", messages())

    def altered_copies(self, messages, copies):
        """So many of r-devel's distinct messages, and copies of them with other IDs, subjects and words."""

        def altered():
            distinct = list(dict.fromkeys(self._messages("r-devel")))[-messages:]
            yield from distinct
            for letter in b"bcdfghjklmnpqrstvwxz"[: copies - 1]:
                yield from (_altered(message, b"q%c" % letter) for message in distinct)

        return self._maildir(f"r-devel-{messages}-{copies}", altered())

    def _messages(self, mailing_list):
        archives = sorted((self.data / mailing_list).glob("*.txt.gz"))
        if not archives:
            raise SystemExit(f"no archives in {self.data / mailing_list}")
        for archive in archives:
            yield from archived_messages(archive)

    def _maildir(self, name, messages):
        maildir = self.work / f"{name}.maildir"
        if not maildir.exists():
            unfinished = self.empty("unfinished")
            for part in "cur", "new", "tmp":
                (unfinished / part).mkdir()
            for number, message in enumerate(messages):
                (unfinished / "cur" / f"{number:06}.example:2,S").write_bytes(message)
            unfinished.rename(maildir)
        return maildir


def _altered(message, mark):
    head, gap, body = message.partition(b"\n\n")
    head = re.sub(rb"(?m)^Subject: .*", rb"\g<0> " + mark, head.replace(b"<", b"<" + mark))
    return head + gap + re.sub(rb"(?<![A-Za-z])(?=[a-z]{6})", mark, body)


def notmuch(maildir, database):
    """The start of a notmuch command that keeps its index outside the mail."""
    database.mkdir(exist_ok=True)
    config = database.with_suffix(".config")
    config.write_text(
        f"[database]\npath={database}\nmail_root={maildir}\n[maildir]\nsynchronize_flags=false\n"
    )
    return ["notmuch", f"--config={config}"]
