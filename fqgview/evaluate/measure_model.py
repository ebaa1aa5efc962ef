"""Scores the user's language model on the test part, whether or not it would pass its trial."""

from pathlib import Path

from fqgview.analysis.model import Understanding
from fqgview.analysis.prose import Prose
from fqgview.closereading.address import LanguageModel
from fqgview.closereading.reader import CloseReader
from fqgview.closereading.server import ChatServer
from fqgview.evaluate.measure_reader import report_test_part


class _CountingReader(CloseReader):
    raw_characters = 0

    def read(self, prose: Prose) -> Understanding:
        self.raw_characters += sum(len(post.message.body) for post in prose.graph.posts if post.message)
        return super().read(prose)


def report_model(data: Path, model: LanguageModel, most: int | None) -> str:
    """Its figures beside the built-in reader's, and how much was sent to it, in Markdown."""
    with ChatServer(model) as server:
        name, reader = server.name, _CountingReader(server)
        tables = report_test_part(data, reader, most)
    tokens = f", or {server.tokens_read:,} tokens" if server.tokens_read else ""
    return (
        f"{tables}\n\n{name} read {server.characters_read:,} characters{tokens}, the instructions included. "
        f"The bodies of these threads' messages have {reader.raw_characters:,} characters.\n"
    )
