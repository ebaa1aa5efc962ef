"""Files of one message: .eml, Maildir, MH and the like."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from fqgview.errors import Problem
from fqgview.mail.source import RawMail
from fqgview.mail.stores.flags import with_header_flags, with_name_flags
from fqgview.mail.stores.folders import is_maildir_file
from fqgview.mail.stores.streams import (
    file_chunks,
    regular_chunks,
    regular_head,
    starts_with_headers,
    whole_message,
)

_ENVELOPE = re.compile(rb"(?:>?From (?!:).*\n)+")


class EmlSource:
    """Files of one message: .eml, Maildir, MH."""

    def recognises(self, path: Path, head: bytes) -> bool:
        head = regular_head(head)
        return starts_with_headers(head) or (
            is_maildir_file(path) and starts_with_headers(_without_envelope(head))
        )

    def read(self, path: Path) -> Iterator[RawMail | Problem]:
        return self.read_chunks(path, file_chunks(path))

    def read_chunks(self, path: Path, chunks: Iterable[bytes]) -> Iterator[RawMail | Problem]:
        for mail in with_header_flags(_without_envelope(whole_message(regular_chunks(chunks)))):
            yield from with_name_flags(mail, path.name)


def _without_envelope(data: bytes) -> bytes:
    """Some programs that deliver to a Maildir leave the "From " line of an mbox on top."""
    envelope = _ENVELOPE.match(data)
    return data[envelope.end() :] if envelope else data
