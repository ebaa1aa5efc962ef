"""Files of one message: .eml, Maildir, MH and the like."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from fqgview.errors import Problem
from fqgview.mail.source import RawMail
from fqgview.mail.stores.flags import flagged
from fqgview.mail.stores.recognise import starts_with_headers
from fqgview.mail.stores.streams import file_chunks, regular_chunks, regular_head, whole_message

_MAILDIR_SEEN = re.compile(r"[:;!]2,[A-Za-z]*S[A-Za-z]*$")


class EmlSource:
    """Files of one message: .eml, Maildir, MH."""

    def recognises(self, path: Path, head: bytes) -> bool:
        return starts_with_headers(regular_head(head))

    def read(self, path: Path) -> Iterator[RawMail | Problem]:
        return self.read_chunks(path, file_chunks(path))

    def read_chunks(self, path: Path, chunks: Iterable[bytes]) -> Iterator[RawMail | Problem]:
        for mail in flagged(whole_message(regular_chunks(chunks))):
            yield RawMail(mail.data, True, mail.folder) if _MAILDIR_SEEN.search(path.name) else mail
