"""press_tab.py SHELL COMPLETIONS TEXT...: types `fzt TEXT`, a tab and Enter into a shell on a terminal.

A stand-in for fzt in ./bin records the arguments that each line gave it, which are printed joined by `|`.
"""
import os
import pty
import select
import shlex
import sys
from pathlib import Path

shell, completions, *lines = sys.argv[1:]
here, folder = Path.cwd(), shlex.quote(completions)
start, load = {
    "bash": (["bash", "--norc", "-i"], f"source {folder}/fzt.bash"),
    "zsh": (["zsh", "-f", "-i"], f"fpath=({folder} $fpath); autoload compinit; compinit -u -D"),
    "fish": (["fish", "--no-config", "-i"], f"source {folder}/fzt.fish"),
}[shell]
(here / "bin/fzt").write_text('#!/bin/sh\nIFS="|"\necho "$*" >> arguments\necho RECORDED\n')
(here / "bin/fzt").chmod(0o755)

child, terminal = pty.fork()
if child == 0:
    os.execvpe(shell, start, {"PATH": f"{here}/bin:/usr/bin:/bin", "HOME": str(here), "TERM": "xterm"})


def type_and_wait(keys: str, mark: bytes) -> None:
    os.write(terminal, keys.encode())
    seen = b""
    while mark not in seen:
        if not select.select([terminal], [], [], 60)[0]:
            sys.exit(f"no answer to {keys!r}; the screen shows {seen!r}")
        seen += os.read(terminal, 4096)


type_and_wait(f"{load}; echo LOAD''ED\n", b"LOADED")
for line in lines:
    type_and_wait(f"fzt {line}\t\n", b"RECORDED")
os.close(terminal)
print((here / "arguments").read_text(), end="")
