"""A program that prints the text of the PDF or .docx file on its standard input. file_text.py runs it.

Its arguments are the kind of file, and the characters and seconds after which it stops.
"""

import faulthandler
import io
import sys
from collections.abc import Iterator
from contextlib import suppress

_MOST_MEMORY_BYTES = 2_000_000_000
_WORD_PARTS = ("main+xml", "header+xml", "footer+xml", "footnotes+xml", "endnotes+xml", "comments+xml")


def pdf_pages(content: bytes) -> Iterator[str]:
    import pypdfium2

    for page in pypdfium2.PdfDocument(content):
        # PDFium joins a word that is broken at a line end, and leaves this character for its hyphen.
        yield page.get_textpage().get_text_range().replace("\ufffe", "")


def docx_paragraphs(content: bytes) -> Iterator[str]:
    """With tables, footnotes, comments and tracked insertions, which `Document.paragraphs` leaves out."""
    import docx
    from docx.oxml.ns import qn
    from docx.oxml.parser import parse_xml

    for part in docx.Document(io.BytesIO(content)).part.package.iter_parts():
        if part.content_type.endswith(_WORD_PARTS):
            for paragraph in parse_xml(part.blob).iter(qn("w:p")):
                yield "".join(run.text for run in paragraph.iter(qn("w:r")))


def main(kind: str, characters: str, seconds: str) -> None:
    faulthandler.dump_traceback_later(float(seconds), exit=True)  # This stops a hang in C code too.
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # A lower limit is set already.
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY_BYTES, _MOST_MEMORY_BYTES))
    room = int(characters)
    for text in (pdf_pages if kind == "pdf" else docx_paragraphs)(sys.stdin.buffer.read()):
        sys.stdout.buffer.write(f"{text[:room]}\n".encode(errors="replace"))
        if (room := room - len(text) - 1) < 0:
            break


if __name__ == "__main__":
    main(*sys.argv[1:])
