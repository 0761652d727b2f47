"""The benchmark's targets and inputs, each made when first needed and then kept."""
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Callable

from measure import Word, timed

ROOT = Path(__file__).resolve().parent.parent
TARGETS = ROOT / "testdata/targets"
OWN_TARGETS = ROOT / "bench/targets"
XML = ["-I/usr/include/libxml2", "-lxml2"]
SOURCES: dict[str, list[Word]] = {
    "needle": [TARGETS / "needle.c"],
    "chunks": [TARGETS / "chunks.c"],
    "xml": [TARGETS / "xml.c", *XML],
    "slow": [OWN_TARGETS / "slow.c"],
    "xml_reader": [OWN_TARGETS / "xml_reader.c", *XML],
}
COMPILERS: dict[str, list[Word]] = {
    "libfuzzer": ["clang", "-fsanitize=fuzzer,address"],
    "afl": ["afl-clang-fast", "-fsanitize=fuzzer"],
    "asan": ["gcc", "-fsanitize=address", TARGETS / "main.c"],
    "plain": ["gcc", TARGETS / "main.c"],
}
FUZZING_SESSIONS, FUZZING_SECONDS = 4, 4


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


class Workloads:
    def __init__(self, folder: Path, scratch: Path, seed: int) -> None:
        self.folder, self.scratch, self.seed = folder / f"seed-{seed}", scratch, seed
        self.folder.mkdir(parents=True, exist_ok=True)

    def fresh(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def made(self, name: str, make: Callable[[Path], object]) -> Path:
        path = self.folder / name
        if not path.exists():
            print(f"making {name}", file=sys.stderr)
            draft = self.fresh() / name
            make(draft)
            draft.rename(path)
            # Otherwise the writing would go on during a timing.
            os.sync()
        return path

    def compile(self, build: str, out: Path, *words: Word) -> None:
        timed(*COMPILERS[build], "-g", "-O1", "-fno-omit-frame-pointer", *words, "-o", out,
              env={"AFL_QUIET": "1", "AFL_USE_ASAN": "1"})

    def target(self, name: str, build: str = "libfuzzer") -> Path:
        return self.made(f"{name}.{build}", lambda out: self.compile(build, out, *SOURCES[name]))

    def large_target(self) -> Path:
        """chunks.c, linked with copies of a generated unit until it has over 100 MB of debug information."""
        def make(out: Path) -> None:
            source, unit = out.with_name("unit.c"), out.with_name("unit.o")
            fields = " ".join(f"long field{i};" for i in range(40))
            source.write_text("".join(
                f"struct s{n} {{ {fields} }};\n"
                f"__attribute__((used)) static long f{n}(struct s{n}* s) {{ return s->field1 + {n}; }}\n"
                for n in range(2000)))
            timed("clang", "-g", "-O0", "-c", source, "-o", unit)
            self.compile("libfuzzer", out, *[unit] * 120, *SOURCES["chunks"])
        return self.made("large.libfuzzer", make)

    def generate(self, kind: str, out: Path, count: int) -> None:
        timed(sys.executable, ROOT / "testdata/inputs.py", kind, out, f"--count={count}", f"--seed={self.seed}")

    def inputs(self, kind: str, count: int = 0) -> Path:
        return self.made(f"{kind}-{count}", lambda out: self.generate(kind, out, count))

    def large_file(self) -> Path:
        return self.made("20MB", lambda out: out.write_bytes(random.Random(self.seed).randbytes(20 << 20)))

    def go_package(self, name: str, *sources: Path, seeds: int) -> Path:
        """A package with its seeds, and its test binary as `test`."""
        def make(out: Path) -> None:
            shutil.copytree(ROOT / "testdata/gotarget", out)
            for source in sources:
                shutil.copy(source, out)
            self.generate("seeds", out / "testdata/fuzz", seeds)
            timed("go", "test", "-c", "-o", "test", ".", cwd=out)
        return self.made(name, make)

    def grown_xml_corpus(self) -> Path:
        """What several separate libFuzzer sessions found, together, as from the machines of a fleet."""
        def make(out: Path) -> None:
            for session in range(FUZZING_SESSIONS):
                corpus = self.fresh()
                (corpus / "seed").write_text('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e "x">]>'
                                             '<a xmlns:n="u" n:b="&e;"><!--c--><![CDATA[d]]><?p q?><b/>&#65;</a>')
                timed(self.target("xml_reader"), corpus, f"-seed={self.seed + session}",
                      f"-max_total_time={FUZZING_SECONDS}", "-max_len=2000", cwd=self.fresh())
                shutil.copytree(corpus, out, dirs_exist_ok=True)
        return self.made("grown-xml", make)

    def grown_go_package(self) -> Path:
        """A package whose FuzzDecode seeds are what several sessions of Go's fuzzer found."""
        def make(out: Path) -> None:
            shutil.copytree(OWN_TARGETS / "gobench", out)
            timed("go", "test", "-c", "-fuzz=FuzzDecode", "-o", "test", ".", cwd=out)
            caches = [self.fresh() for _ in range(FUZZING_SESSIONS)]
            for cache in caches:
                timed(out / "test", "-test.run=^$", "-test.fuzz=FuzzDecode", f"-test.fuzzcachedir={cache}",
                      f"-test.fuzztime={FUZZING_SECONDS}s", "-test.fuzzminimizetime=0x", cwd=out)
            for cache in caches:
                shutil.copytree(cache, out / "testdata/fuzz", dirs_exist_ok=True)
        return self.made("grown-json", make)
