"""The commands. One that fails raises FqgviewError."""

import os
import signal
import sys
from argparse import Namespace
from collections.abc import Callable

from fqgview.cli.inputs import indexed, mail_paths, piped_message_id
from fqgview.cli.terminal import say
from fqgview.errors import FqgviewError
from fqgview.text.display import counted


def _window(options: Namespace) -> None:
    if options.version:
        from importlib.metadata import version

        print(f"fqgview {version('fqgview')}")
        return
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler would wait for the next event.
    with mail_paths(options) as paths:
        # Qt would abort the process.
        if sys.platform == "linux" and not any(
            map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
        ):
            raise FqgviewError("there is no display to open a window on; `fqgview export` needs none")
        from fqgview.gui.app import run

        run(paths, options.message_id or piped_message_id(paths))


def _index(options: Namespace) -> None:
    from fqgview.services.synchronising import synchronise

    with indexed(options) as library:
        synchronise(library)
        messages, conversations = library.counts()
    print(f"{counted(messages, 'message')} in {counted(conversations, 'conversation')}")


def _export(options: Namespace) -> None:
    from fqgview.cli.exporting import export

    export(options)


def _forget(options: Namespace) -> None:
    from fqgview.gui.common.settings import settings
    from fqgview.services.forgetting import forget, losses, marks_at

    marks = marks_at(tuple(options.paths))
    if (lost := losses(marks)) and not options.yes:
        if not sys.stdin.isatty():
            raise FqgviewError(f"{lost} of yours would be erased too; add --yes to go ahead")
        if input(f"Erase {lost} of yours too? [y/N] ").strip().lower() not in ("y", "yes"):
            raise FqgviewError("nothing was forgotten")
    for path in options.paths:
        if not forget((path,), marks):
            say(f"{path} has no index")
    settings().drop_recent(options.paths)


def _plugins(_: Namespace) -> None:
    from fqgview import plugins
    from fqgview.text.display import one_line

    for kind in plugins.Kind:
        print(f"{kind.title()}s")
        for name in plugins.installed(kind):
            try:
                about = plugins.describe(kind, name)
            except plugins.PluginError as error:
                about = f"BROKEN: {error}"
            print(f"  {name:11} {one_line(about)}".rstrip())


def _train(options: Namespace) -> None:
    from fqgview.evaluate.train import train

    print(*train(options.corpus, options.output), sep="\n")


def _evaluate(options: Namespace) -> None:
    from fqgview.cli.exporting import language_model
    from fqgview.evaluate.measure_model import report_model
    from fqgview.evaluate.report import evaluate

    if model := language_model(options):
        report = report_model(options.corpus, model, options.threads)
    else:
        report = evaluate(options.corpus, options.plot)
    sys.stdout.buffer.write(report.encode())


def _desktop_entry(_: Namespace) -> None:
    from fqgview.gui.desktop import install_desktop_entry

    print(install_desktop_entry())


COMMANDS: dict[str, Callable[[Namespace], None]] = {
    "window": _window,
    "index": _index,
    "export": _export,
    "forget": _forget,
    "plugins": _plugins,
    "train": _train,
    "evaluate": _evaluate,
    "desktop-entry": _desktop_entry,
}
