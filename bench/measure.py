"""Timing commands, and the table of results."""
import os
import re
import select
import signal
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Callable, Optional, Sequence, Union

Word = Union[str, Path]


class Failed(Exception):
    """A command did not do its job, so its time would mean nothing."""


@dataclass
class Run:
    seconds: float
    # Of the process itself, without the targets it starts; 0 if it ended before it could be sampled.
    peak_kilobytes: int
    out: bytes
    # It was stopped at its time limit.
    stopped: bool = False
    # The time is scaled up from a sample of the inputs.
    scaled: bool = False

    def scaled_by(self, factor: float) -> "Run":
        return replace(self, seconds=self.seconds * factor, peak_kilobytes=0, scaled=factor != 1)


def own_peak_kilobytes(pid: int) -> int:
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) if found else 0


def timed(*argv: Word, statuses: Optional[Sequence[int]] = (0,), limit: float = 600, stdin: bytes = b"",
          cwd: Optional[Path] = None, env: Optional[dict[str, str]] = None) -> Run:
    """Runs a command, interrupting it after `limit` seconds. `statuses` are the exits that mean success."""
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        source.write(stdin)
        source.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(argv, stdin=source, stdout=out, stderr=err, cwd=cwd,
                                   env={**os.environ, **(env or {})}, start_new_session=True)
        ended, peak, pause, stopped = os.pidfd_open(process.pid), 0, 0.002, False
        try:
            while not stopped and not select.select([ended], [], [], pause)[0]:
                peak, pause = max(peak, own_peak_kilobytes(process.pid)), min(pause * 1.3, 0.02)
                stopped = time.perf_counter() - start > limit
            seconds = time.perf_counter() - start
        finally:
            os.killpg(process.pid, signal.SIGINT)
            os.close(ended)
            process.wait()
        out.seek(0)
        err.seek(0)
        if not stopped and statuses is not None and process.returncode not in statuses:
            command = " ".join(map(str, argv[:8]))
            raise Failed(f"{command}: exit {process.returncode}: {err.read()[-400:].decode(errors='replace')}")
        return Run(seconds, peak, out.read(), stopped)


def timed_together(commands: Sequence[Sequence[Word]], jobs: int, cwd: Path) -> Run:
    """Runs commands that may crash, `jobs` at a time."""
    def run(argv: Sequence[Word]) -> None:
        subprocess.run(argv, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=cwd)
    start = time.perf_counter()
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(run, commands))
    return Run(time.perf_counter() - start, 0, b"")


def median(attempt: Callable[[], Run], most: int = 5, budget: float = 2) -> Run:
    """The middle one of as many attempts as fit in `budget` seconds."""
    runs = [attempt()]
    while len(runs) < most and sum(run.seconds for run in runs) + runs[-1].seconds < budget:
        runs.append(attempt())
    middle = sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]
    return replace(middle, peak_kilobytes=max(run.peak_kilobytes for run in runs))


@dataclass
class Peer:
    name: str
    run: Run
    result: str = ""


@dataclass
class Row:
    workload: str
    run: Run
    result: str
    peers: list[Peer] = field(default_factory=list)


def duration(run: Run) -> str:
    text = f"{run.seconds * 1000:.3g} ms" if run.seconds < 0.9995 else f"{run.seconds:.1f} s"
    return (">" if run.stopped else "~" if run.scaled else "") + text


def megabytes(run: Run) -> str:
    return f"{run.peak_kilobytes / 1024:.0f}" if run.peak_kilobytes else ""


def markdown(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "".join("| " + " | ".join(cells) + " |\n" for cells in [head, ["---"] * len(head), *rows])


def table(rows: Sequence[Row]) -> str:
    lines = []
    for row in rows:
        ours = [row.workload, duration(row.run), megabytes(row.run), row.result]
        if not row.peers:
            lines.append(ours + [""] * 5)
        for peer in row.peers:
            ratio = f"{'>' if peer.run.stopped else ''}{peer.run.seconds / row.run.seconds:.3g}x"
            lines.append(ours + [peer.name, duration(peer.run), megabytes(peer.run), peer.result, ratio])
            ours = [""] * len(ours)
    return markdown(["Workload", "fzt", "MB", "Result", "Peer", "Time", "MB", "Result", "Peer / fzt"], lines)
