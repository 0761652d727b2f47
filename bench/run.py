"""Times fzt beside its peers and prints Markdown. Start it with scripts/bench."""
import argparse
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from cases import Cases
from measure import Failed, markdown, table, timed
from workloads import Workloads

CASES = [name for name in vars(Cases) if not name.startswith("_")] + ["library"]
LEGEND = """\
Times are wall-clock medians of as many runs as fit in 2 s, at most 5 (51 for start-up). `~` is scaled up from
a sample of the inputs, and `>` was stopped at that time. MB is the sampled peak resident memory of the command's
own process, without its targets. A ratio below 1 is a loss for fzt.
"""


def library_table(build: Path) -> str:
    run = timed(build / "fzt_bench_formats", "--benchmark_format=json", "--benchmark_min_time=0.2")
    rows = [[case["name"], f"{case['cpu_time'] / 1000:.2f}", f"{case['bytes_per_second'] / 1e6:.0f}"]
            for case in json.loads(run.out)["benchmarks"]]
    return "The readers and writers, in memory, in CPU time.\n\n" + markdown(["Call / bytes", "µs", "MB/s"], rows)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help="default: all of them")
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--seed", type=int, default=1, help="another seed gives other inputs")
    parser.add_argument("--list", action="store_true", help="name the cases")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(CASES):
        parser.error(f"no case named {min(unknown)}; there are: {' '.join(CASES)}")
    if arguments.list:
        print("\n".join(CASES))
        return 0

    build, jobs, failed = arguments.build.resolve(), len(os.sched_getaffinity(0)), False
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [os.uname().machine]
    version = timed(build / "fzt", "--version").out.decode().strip()
    print(f"{version} on {jobs} cores of {processor[0]}, seed {arguments.seed}.\n\n{LEGEND}")
    (build / "bench").mkdir(exist_ok=True)
    for name in arguments.cases or CASES:
        with tempfile.TemporaryDirectory(dir=build / "bench") as scratch:
            cases = Cases(build / "fzt", Workloads(build / "bench", Path(scratch), arguments.seed), jobs)
            try:
                if name == "library":
                    text = library_table(build)
                else:
                    case = getattr(cases, name)
                    text = f"{case.__doc__}\n\n{table(list(case()))}"
            except Failed as error:
                text, failed = f"**Failed:** {error}\n", True
        print(f"## {name}\n\n{text}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
