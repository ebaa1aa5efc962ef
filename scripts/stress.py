"""Disturbs indexing at seeded random moments, and checks that the next export equals a fresh one.

Every other round starts from the index of an earlier state of the mail. Needs Linux or macOS.
"""

import argparse
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from hostile_mail import message, sentences

FQGVIEW = Path(sys.executable).with_name("fqgview")
PATIENCE_SECONDS = 120
THREAD_LENGTH = 6
BALLAST = ("A" * 99 + "\n") * 250  # Makes the mail large enough for workers and several transactions.


class StressError(Exception):
    pass


def expect(condition, fault):
    if not condition:
        raise StressError(fault)


def mbox(numbers):
    def one(number):
        parent = number - 1 if number % THREAD_LENGTH else None
        quote = "" if parent is None else f"> {sentences(parent)[0]}\n\n"
        body = (
            f"--b\n\n{quote}{' '.join(sentences(number, 2))}\n--b\nContent-Type: image/png\n\n{BALLAST}--b--"
        )
        headers = "Content-Type: multipart/mixed; boundary=b\n"
        return message(body, number, parent, headers, subject=f"Matter {number // THREAD_LENGTH}")

    return b"".join(map(one, numbers))


class Rig:
    def __init__(self, scratch):
        self.mail, self.home, self.earlier_home = (scratch / name for name in ("mail", "home", "earlier"))
        self.mail.mkdir()
        (self.mail / "Inbox").write_bytes(mbox(range(100)))
        (self.mail / "Old").write_bytes(mbox(range(200, 260)))
        self.finish(self.start("index"))
        self.home.rename(self.earlier_home)

        (self.mail / "Inbox").write_bytes(mbox(n for n in range(200) if n % 10))
        (self.mail / "Old").rename(self.mail / "Archive")
        started = time.monotonic()
        self.finish(self.start("index"))
        self.seconds = time.monotonic() - started
        self.fresh = self.finish(self.start("export"))
        self.size = self.index().stat().st_size
        expect(self.fresh.count(b'"message_id"') == 240, "the fresh export lacks messages")

    def reset(self, to_earlier):
        shutil.rmtree(self.home, ignore_errors=True)
        if to_earlier:
            shutil.copytree(self.earlier_home, self.home)

    def index(self):
        return next(self.home.rglob("index.sqlite"))

    def start(self, command, **options):
        return subprocess.Popen(
            [FQGVIEW, command, self.mail],
            env=os.environ | {"FQGVIEW_HOME": str(self.home)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            **options,
        )

    def end(self, process):
        """Workers share its pipes, so this also waits for every one of them."""
        try:
            return process.communicate(timeout=PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise StressError("a process did not end") from None

    def finish(self, process, statuses=(0,)):
        output, errors = self.end(process)
        expect(process.returncode in statuses and not errors, f"exit {process.returncode}: {errors[-600:]}")
        return output


def kill(rig, chance):
    for _ in range(chance.randint(1, 3)):
        process = rig.start("index")
        time.sleep(chance.uniform(0, rig.seconds))
        chance.choice([os.kill, os.killpg])(process.pid, signal.SIGKILL)
        rig.end(process)


def interrupt(rig, chance):
    """As Ctrl+C does, signal the whole group; but not before Python has started up."""
    shutil.rmtree(rig.home / "log", ignore_errors=True)
    process = rig.start("export", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while process.poll() is None and not (rig.home / "log").exists():
        time.sleep(0.005)
    time.sleep(chance.uniform(0, chance.choice([1, 3]) * rig.seconds))
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGINT)
    rig.finish(process, statuses=(0, 130, -signal.SIGINT))


def fill_disk(rig, chance):
    """A cap on the size of files stands in for a full disk."""
    room = chance.randrange(rig.size // 2)
    process = rig.start("index", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    _, errors = rig.end(process)
    is_explained = process.returncode == 1 and errors.startswith(b"fqgview: ") and errors.count(b"\n") == 1
    expect(
        is_explained or (process.returncode, errors) == (0, b""),
        f"exit {process.returncode}: {errors[-600:]}",
    )


def two_at_once(rig, chance):
    first = rig.start("export")
    time.sleep(chance.choice([0, chance.uniform(0, rig.seconds)]))
    second = rig.start("export")
    expect(rig.finish(first) == rig.finish(second) == rig.fresh, "an instance gave another export")


def damage(rig, chance):
    if not rig.home.exists():
        rig.finish(rig.start("index"))
    data = bytearray(rig.index().read_bytes())
    at = chance.randrange(len(data) - 4096)
    match chance.choice(["cut", "zeros", "header", "bits"]):
        case "cut":
            del data[at:]
        case "zeros":
            data[at : at + 4096] = bytes(4096)
        case "header":
            data[:100] = chance.randbytes(100)
        case "bits":
            for _ in range(20):
                data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
    rig.index().write_bytes(data)


DISTURBANCES = {job.__name__: job for job in (kill, interrupt, fill_disk, two_at_once, damage)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=DISTURBANCES, help="may be repeated")
    parser.add_argument("--rounds", type=int, default=50, help="of each disturbance (50)")
    parser.add_argument("--seed", type=int, default=0, help="of the first round (0)")
    args = parser.parse_args()
    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        rig = Rig(Path(scratch))
        for name in args.only or DISTURBANCES:
            held = 0
            for seed in range(args.seed, args.seed + args.rounds):
                rig.reset(to_earlier=seed % 2)
                try:
                    DISTURBANCES[name](rig, random.Random(seed))
                    expect(
                        rig.finish(rig.start("export")) == rig.fresh, "the export differs from a fresh one"
                    )
                    held += 1
                except StressError as error:
                    print(f"{name}, seed {seed}: {error}", flush=True)
                    failed = True
            print(f"{name}: {held} of {args.rounds} rounds held", flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())
