"""Keeps the text of a message that is over the size limit, by cutting its large parts short as it is read."""

import re

from fqgview import limits

_CUT_MARK = re.compile(rb"\n\[fqgview cut this part of (\d{1,15}) bytes\]\s*\Z")
_MARK_BYTES = 64
_POSSIBLE_BOUNDARY = b"\n--"


def cut_mark(size: int) -> bytes:
    """The line that ends what was kept of a part."""
    return b"\n[fqgview cut this part of %d bytes]" % size


def find_cut_mark(data: bytes, start: int, end: int) -> tuple[int, int]:
    """The size that the mark at the end of a body states, and where the mark begins; or else (0, end)."""
    mark = _CUT_MARK.search(data, max(start - 1, end - _MARK_BYTES, 0), end)
    return (int(mark[1]), max(start, mark.start())) if mark else (0, end)


class MessageBuffer:
    """Collects the bytes of one message in bounded memory. The result does not depend on the chunks.

    A message within the limit is kept whole. In a larger one, each part above a tenth of the limit is cut to
    a thousandth of it, and whatever is still beyond the limit is dropped.
    """

    def __init__(self) -> None:
        self._kept: list[bytes] = []
        self._size = 0
        self._is_cutting = False
        self._kept_size = 0
        self._part = bytearray()  # The beginning of the part that is being read.
        self._part_size = 0
        self._held = b""  # The last bytes, which may begin a boundary.

    def add(self, chunk: bytes) -> None:
        self._size += len(chunk)
        if self._is_cutting:
            self._cut(chunk)
            return
        self._kept.append(chunk)
        if self._size > limits.MESSAGE_BYTES:
            chunks, self._kept, self._is_cutting = self._kept[::-1], [], True
            while chunks:
                self._cut(chunks.pop())

    def message(self) -> bytes:
        if not self._is_cutting:
            return b"".join(self._kept)
        self._extend_part(self._held)
        self._end_part()
        data = b"".join(self._kept)
        return (
            data[: limits.MESSAGE_BYTES] + cut_mark(self._size) if len(data) > limits.MESSAGE_BYTES else data
        )

    def _cut(self, chunk: bytes) -> None:
        step = max(limits.MESSAGE_BYTES // 20, 1)  # So small that no large part lies wholly inside one step.
        for start in range(0, len(chunk), step):
            data = self._held + chunk[start : start + step]
            if b"-" in data and (first := data.find(_POSSIBLE_BOUNDARY)) >= 0:  # One byte is found faster.
                last = data.rfind(_POSSIBLE_BOUNDARY)
                self._extend_part(data[:first])
                self._end_part()
                self._keep(data[first:last])
                data = data[last:]
            self._extend_part(data[:-2])
            self._held = data[-2:]

    def _extend_part(self, data: bytes) -> None:
        self._part_size += len(data)
        if len(self._part) <= limits.MESSAGE_BYTES // 10:
            self._part += data

    def _end_part(self) -> None:
        if self._part_size > limits.MESSAGE_BYTES // 10:
            self._part[limits.MESSAGE_BYTES // 1000 :] = cut_mark(self._part_size)
        self._keep(bytes(self._part))
        self._part, self._part_size = bytearray(), 0

    def _keep(self, data: bytes) -> None:
        if self._kept_size <= limits.MESSAGE_BYTES:
            self._kept.append(data)
            self._kept_size += len(data)
