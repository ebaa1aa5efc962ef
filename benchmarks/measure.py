"""Times commands, and prints comparisons."""

import os
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

MEGABYTE = 1e6


class Cost(NamedTuple):
    seconds: float
    memory: float  # The peak, in MB, of the resident sizes of the process and its descendants added up.
    disk: float
    cpu: float  # Seconds, of all its processes.


def run(command, store, environment=None):
    """The cost of a command that keeps its index in the folder `store`."""
    start, used = time.perf_counter(), sum(os.times()[2:4])
    process = subprocess.Popen(command, env=os.environ | (environment or {}), stdout=subprocess.DEVNULL)
    samples, ended = [0], threading.Event()

    def watch():
        while not ended.wait(0.05):
            samples.append(_resident(process.pid))

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    process.wait()
    seconds = time.perf_counter() - start
    ended.set()
    watcher.join()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(seconds, max(samples) / MEGABYTE, megabytes(store), sum(os.times()[2:4]) - used)


def _resident(pid):
    size = 0
    with suppress(OSError):  # It may end while it is measured.
        size = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            size += sum(map(_resident, listing.read_text().split()))
    return size


def megabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / MEGABYTE


def typical(costs):
    return Cost(*map(median, zip(*costs, strict=True)))


def show(name, cost):
    times = f"{cost.seconds:7.2f} s {cost.cpu:7.2f} s CPU"
    print(f"  {name:<38}{times} {cost.memory:6.0f} MB memory {cost.disk:6.1f} MB disk", flush=True)


def cpu_seconds(pid):
    """Used so far by a process, by its descendants, and by those of them that have ended."""
    used = 0
    with suppress(OSError):
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
        used = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            used += sum(map(cpu_seconds, listing.read_text().split()))
    return used


def compare(name, ours, theirs, **target):
    """By the clock, which the target is for, and by CPU time, which a busy machine disturbs less."""
    verdict(f"time, {name}", ours.seconds / theirs.seconds, **target)
    print(f"  {'CPU time, ' + name:<38}{ours.cpu / theirs.cpu:7.2f}")


def verdict(name, value, *, at_least=None, at_most=None):
    is_met = value >= at_least if at_most is None else value <= at_most
    target = f"at least {at_least}" if at_most is None else f"at most {at_most}"
    print(f"  {name:<38}{value:7.2f}   {'met' if is_met else 'MISSED'}: {target}", flush=True)
