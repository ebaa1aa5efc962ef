"""An export format for fqgview."""

from collections.abc import Iterable, Iterator

from fqgview.export.protocol import Content, Selection
from fqgview.text.display import one_line


class Outline:
    """Outline: each subject, with its summary as a list and the sources below."""

    suffix = "outline"
    content = Content.SUMMARY

    def render(self, selections: Iterable[Selection]) -> Iterator[str]:
        for selection in selections:
            yield one_line(selection.graph.subject) + "\n"
            for _, sentences in selection.by_post(selection.shown):
                for sentence in sentences:
                    yield f"  - {one_line(sentence.text)} {selection.references([sentence])}\n"
            for number, citation in selection.sources():
                yield f"  [{number}] {citation.line()}\n"
