"""Runs a command, and ends quietly or with the cause."""

import gc
import os
import sys
import threading
from _thread import interrupt_main
from collections.abc import Sequence
from pathlib import Path

from fqgview.cli.arguments import parse_arguments
from fqgview.cli.commands import COMMANDS
from fqgview.cli.terminal import say
from fqgview.errors import FqgviewError

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # As a shell reports SIGINT and SIGPIPE.


def _pass_on_interrupt(failure: "sys.UnraisableHookArgs") -> None:
    """Ctrl+C can strike inside a destructor, where Python would print it and go on."""
    if failure.exc_type is KeyboardInterrupt:
        threading.Timer(0.01, interrupt_main).start()
    else:
        sys.__unraisablehook__(failure)


def open_window() -> int:
    """The `fqgview-window` program, which Windows starts with no console and so with no standard streams."""
    sys.stdout = sys.stdout or Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    sys.stderr = sys.stderr or sys.stdout
    return main()


def main(arguments: Sequence[str] | None = None) -> int:
    """The `fqgview` program. Returns its exit status."""
    # The matrices are small and the cores are used by processes, so BLAS threads only cost.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Mail makes many small objects and few cycles, so the default collects far too often.
    gc.set_threshold(50_000)
    sys.unraisablehook = _pass_on_interrupt
    try:
        options = parse_arguments(sys.argv[1:] if arguments is None else arguments)
        COMMANDS[options.command](options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more at exit, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except (FqgviewError, OSError) as error:
        say(str(error))
        return 1
    return 0
