"""The benchmark's cases. Each public method of Cases yields the rows of one table."""
import json
import re
import shutil
from pathlib import Path
from typing import Any, Iterator, Optional, Sequence

from measure import Failed, Peer, Row, Run, Word, median, timed, timed_together
from workloads import OWN_TARGETS, Workloads, files_in

PEER_LIMIT = 10
QUIET = {"ASAN_OPTIONS": "symbolize=0"}


def planted_bug(target: Path, data: Path) -> Optional[str]:
    """The targets name the bug that they are about to hit, when asked to."""
    run = timed("sh", "-c", 'exec "$@" 2>&1', "sh", target, data, statuses=None, env={**QUIET, "SHOW_BUG": "1"})
    found = re.search(rb"BUG:(\S+)", run.out)
    return found[1].decode() if found else None


def shrunk(target: Path, source: Path, result: Path) -> str:
    if not result.exists():
        return "nothing"
    same = planted_bug(target, result) == planted_bug(target, source)
    return f"{result.stat().st_size} B" + ("" if same else ", **another bug**")


def report_of(run: Run) -> Any:
    return json.loads(run.out)


class Cases:
    def __init__(self, program: Path, workloads: Workloads, jobs: int) -> None:
        self.program, self.work, self.jobs = program, workloads, jobs

    def _fzt(self, command: str, *words: Word, statuses: Sequence[int] = (0,), writes: bool = False) -> Run:
        """With `writes`, each attempt gets a new path for -o, and the last one is left in self.output."""
        def attempt() -> Run:
            self.output = self.work.fresh() / "out"
            output: list[Word] = ["-o", self.output] if writes else []
            run = timed(self.program, command, *output, *words, statuses=statuses)
            if run.stopped:
                raise Failed(f"fzt {command} did not finish")
            return run
        return median(attempt)

    def _process_each(self, name: str, argv: Sequence[Word], words: Sequence[Word], sample: int,
                      cwd: Optional[Path] = None) -> Peer:
        """One process for each of `words`, on as many cores as fzt has, timed on an even sample of them."""
        chosen = words[::max(1, len(words) // sample)]
        run = timed_together([[*argv, word] for word in chosen], self.jobs, cwd or self.work.fresh())
        return Peer(name, run.scaled_by(len(words) / len(chosen)))

    def _go_test_each(self, package: Path, sample: int) -> Peer:
        runs = [f"-test.run=FuzzParse/{seed.name}" for seed in files_in(package / "testdata/fuzz/FuzzParse")]
        return self._process_each("built Go test per seed", [package / "test"], runs, sample, package)

    def _copy(self, source: Path) -> Peer:
        return Peer("cp -r", median(lambda: timed("cp", "-r", source, self.work.fresh() / "copy")))

    def _minimize(self, title: str, name: str, source: Path, limit: float = PEER_LIMIT) -> Row:
        target, afl_target, peers = self.work.target(name), self.work.target(name, "afl"), self.work.fresh()
        run = self._fzt("minimize", source, "--", target, writes=True)
        afl = timed("afl-tmin", "-i", source, "-o", "afl", "--", afl_target, cwd=peers, limit=limit)
        libfuzzer = timed(target, "-minimize_crash=1", "-runs=100000", "-exact_artifact_path=libfuzzer", source,
                          cwd=peers, limit=limit, statuses=None, env=QUIET)
        # libFuzzer writes no file when it gets nowhere.
        kept = peers / "libfuzzer" if (peers / "libfuzzer").exists() else source
        return Row(f"{title}, {source.stat().st_size} B", run, shrunk(target, source, self.output),
                   [Peer("afl-tmin", afl, shrunk(target, source, peers / "afl")),
                    Peer("-minimize_crash", libfuzzer, shrunk(target, source, kept))])

    def _minimize_go(self, title: str, package: Path, name: str) -> Row:
        source = files_in(package / "testdata/fuzz" / name)[0]
        run = self._fzt("minimize", source, writes=True)
        return Row(f"{title} {name}, {source.stat().st_size} B", run, f"{self.output.stat().st_size} B")

    def _replay(self, title: str, words: Sequence[Word], peer: Peer) -> Row:
        run = self._fzt("replay", "--json", *words, statuses=(0, 1))
        outcomes = [result["outcome"] for result in report_of(run)["results"]]
        return Row(title, run, f"{outcomes.count('pass')} of {len(outcomes)} pass", [peer])

    def _triage(self, title: str, words: Sequence[Word], *peers: Peer) -> Row:
        run = self._fzt("triage", "--json", *words, statuses=(1,))
        return Row(title, run, f"{len(report_of(run)['buckets'])} bugs", list(peers))

    def _triage_crashes(self, title: str, count: int, target: Path, sample: int = 60) -> Row:
        crashes = self.work.inputs("crashes", count)
        peer = self._process_each("process per crash", [target], files_in(crashes), sample)
        return self._triage(f"{count} crashes, {title}", [crashes, "--", target], peer)

    def _go_corpus(self, count: int) -> Path:
        corpus = self.work.inputs("corpus", count)
        return self.work.made(f"go-corpus-{count}",
                              lambda out: timed(self.program, "convert", "--to=go-v1", corpus, "-o", out))

    def startup(self) -> Iterator[Row]:
        """Start-up, and commands on one small input."""
        floor = Peer("cat", median(lambda: timed("cat"), most=51))
        yield Row("--version", median(lambda: timed(self.program, "--version"), most=51), "", [floor])
        run = median(lambda: timed(self.program, "convert", "--to=go-v1", stdin=b"abc"), most=51)
        yield Row("convert, stdin", run, f"{len(run.out)} B", [floor])

    def convert(self) -> Iterator[Row]:
        """convert, beside a plain copy."""
        raw, go = self.work.inputs("corpus", 5000), self._go_corpus(5000)
        for title, source, to in [("50 raw", self.work.inputs("corpus", 50), "go-v1"), ("5000 raw", raw, "go-v1"),
                                  ("5000 raw", raw, "afl"), ("5000 Go", go, "raw"),
                                  ("one of 20 MB", self.work.large_file(), "go-v1")]:
            run = self._fzt("convert", f"--to={to}", source, writes=True)
            written = files_in(self.output) or [self.output]
            yield Row(f"{title} to {to}", run, f"{sum(f.stat().st_size for f in written)} B", [self._copy(source)])

    def corpus(self) -> Iterator[Row]:
        """show, check and migrate, on Go entries."""
        for count in (50, 5000):
            go = self._go_corpus(count)
            cat = Peer("cat", median(lambda: timed("cat", *files_in(go))))
            shown = self._fzt("show", go)
            yield Row(f"show {count}", shown, f"{len(shown.out)} B", [cat])
            yield Row(f"check {count}", self._fzt("check", "--types=[]byte", go), "", [cat])
            copy = shutil.copytree(go, self.work.fresh() / "FuzzCopy")
            run = timed(self.program, "migrate", "--types=[]byte,int", "--map=1,_", "--apply", copy)
            yield Row(f"migrate {count}", run, f"{len(files_in(copy))} files", [self._copy(go)])

    def replay(self) -> Iterator[Row]:
        """replay, with each input from a clean state unless the row says otherwise."""
        target = self.work.target("chunks")
        for count in (50, 5000):
            corpus = self.work.inputs("corpus", count)
            each = self._process_each("process per input", [target], files_in(corpus), 200)
            yield self._replay(f"{count} inputs, isolated", [corpus, "--", target], each)
            engine = Peer("./target corpus/*", median(lambda: timed(target, *files_in(corpus))))
            yield self._replay(f"{count} inputs, shared process", ["--shared-process", corpus, "--", target], engine)
        package = self.work.go_package("gotarget", seeds=300)
        seeds, each = package / "testdata/fuzz/FuzzParse", self._go_test_each(package, 300)
        yield self._replay("300 Go seeds, built binary", [seeds, "--", package / "test"], each)
        yield self._replay("300 Go seeds, with the build", [seeds], each)

    def minimize(self) -> Iterator[Row]:
        """minimize and explain. Go's own minimizer cannot be given an input, so it is no peer."""
        for name in ("needle", "chunks-name", "chunks-closed", "xml"):
            target = name.partition("-")[0]
            yield self._minimize(name, target, self.work.inputs("minimize") / name)
            run = self._fzt("explain", "--json", self.output, "--", self.work.target(target))
            yield Row("explain the result", run, f"{len(report_of(run)['spans'])} spans")
        source = self.work.inputs("minimize") / "chunks-name"
        run = self._fzt("explain", "--json", source, "--", self.work.target("chunks"))
        yield Row(f"explain chunks-name, {source.stat().st_size} B", run, f"{len(report_of(run)['spans'])} spans")
        for name in ("FuzzTyped", "FuzzJSON"):
            yield self._minimize_go("Go", self.work.go_package("gotarget", seeds=300), name)

    def triage(self) -> Iterator[Row]:
        """triage. chunks.c has 10 bugs, 5 of which show without a sanitizer; the Go target has 3."""
        for build in ("libfuzzer", "afl", "asan", "plain"):
            yield self._triage_crashes(f"{build} build", 500, self.work.target("chunks", build))
        package = self.work.go_package("gotarget", seeds=300)
        yield self._triage("300 Go seeds", [package / "testdata/fuzz/FuzzParse", "--", package / "test"],
                           self._go_test_each(package, 300))

    def scale(self) -> Iterator[Row]:
        """triage of many crashes."""
        for count in (5000, 50000):
            yield self._triage_crashes("libfuzzer build", count, self.work.target("chunks"))

    def large(self) -> Iterator[Row]:
        """A binary with over 100 MB of debug information."""
        target = self.work.large_target()
        yield self._triage_crashes(f"binary of {target.stat().st_size >> 20} MB", 500, target, 20)
        source = self.work.inputs("minimize") / "chunks-name"
        run = self._fzt("minimize", source, "--", target, writes=True)
        yield Row("minimize chunks-name", run, shrunk(target, source, self.output))

    def slow(self) -> Iterator[Row]:
        """A target that takes 100 ms a run."""
        yield self._minimize("minimize", "slow", self.work.inputs("minimize") / "needle-small", 2 * PEER_LIMIT)
        corpus, target = self.work.inputs("corpus", 50), self.work.target("slow")
        engine = Peer("./target corpus/*", timed(target, *files_in(corpus)))
        yield self._replay("replay 50 inputs", [corpus, "--", target], engine)

    def slow_go(self) -> Iterator[Row]:
        """A Go package that takes 500 ms to start."""
        package = self.work.go_package("slow-go", OWN_TARGETS / "slow_start_test.go", seeds=40)
        words: list[Word] = [package / "testdata/fuzz/FuzzParse", "--", package / "test"]
        yield self._replay("replay 40 seeds", words, self._go_test_each(package, 8))
        yield self._minimize_go("minimize", package, "FuzzJSON")

    def distill(self) -> Iterator[Row]:
        """distill. The libxml2 target sees the parser's events and errors, not its inner edges."""
        for title, name, corpus in [("generated", "chunks", self.work.inputs("corpus", 5000)),
                                    ("grown on libxml2", "xml_reader", self.work.grown_xml_corpus())]:
            target, afl_target, peers = self.work.target(name), self.work.target(name, "afl"), []
            for flag in ("-merge=1", "-set_cover_merge=1"):
                out = self.work.fresh()
                peers.append(Peer(flag, timed(target, flag, out, corpus), f"{len(files_in(out))} files"))
            out = self.work.fresh() / "out"
            run = timed("afl-cmin", "-i", corpus, "-o", out, "--", afl_target, cwd=out.parent,
                        env={"AFL_ALLOW_TMP": "1"})
            peers.append(Peer("afl-cmin", run, f"{len(files_in(out))} files"))
            run = self._fzt("distill", corpus, "--", target, writes=True)
            yield Row(f"{len(files_in(corpus))} files, {title}", run, f"{len(files_in(self.output))} files", peers)
        package = self.work.grown_go_package()
        corpus = package / "testdata/fuzz/FuzzDecode"
        once = timed("go", "test", "-count=1", "-run=FuzzDecode", ".", cwd=package)
        run = self._fzt("distill", corpus, writes=True)
        yield Row(f"{len(files_in(corpus))} files, grown on encoding/json", run,
                  f"{len(files_in(self.output))} files", [Peer("go test, which only runs them", once)])
