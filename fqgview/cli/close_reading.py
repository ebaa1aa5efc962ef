"""The options --llm and --llm-model."""

from argparse import Namespace
from collections.abc import Sequence

from fqgview.cli.terminal import say, status_line
from fqgview.closereading.address import LanguageModel
from fqgview.errors import FqgviewError
from fqgview.library.library import Library
from fqgview.services.close_reading import ReadingStep, read_closely


def language_model(arguments: Namespace) -> LanguageModel | None:
    if arguments.llm is None and arguments.llm_model:
        raise FqgviewError("--llm-model needs --llm, with the address of the model's server")
    return None if arguments.llm is None else LanguageModel(arguments.llm, arguments.llm_model)


def read_closely_if_asked(arguments: Namespace, library: Library, ids: Sequence[str]) -> None:
    if ids and (model := language_model(arguments)):
        with status_line() as show:

            def report(step: ReadingStep) -> None:
                if step.status:
                    show(step.status)
                if step.problem:
                    say(step.problem)

            read_closely(library, ids, model, report)
