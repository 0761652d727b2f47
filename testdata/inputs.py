#!/usr/bin/env python3
"""Writes inputs for the targets in testdata/. Another seed gives other inputs with the same bugs."""
import argparse
import hashlib
import json
import random
import struct
from pathlib import Path
from typing import Callable

rng = random.Random()


def word(low: int = 3, high: int = 8) -> str:
    return "".join(rng.choices("abcdeghjkmnpquvwxyz", k=rng.randint(low, high)))


def write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def needle(size: int) -> bytes:
    data = bytearray(rng.randbytes(size))
    for at, token in zip(sorted(rng.sample(range(0, size - 8, 8), 3)), (b"OPEN", b"SEEK", b"FLUSH")):
        data[at:at + len(token)] = token
    return bytes(data)


def record(kind: bytes, body: bytes = b"") -> bytes:
    return kind + struct.pack("<H", len(body)) + body


def filler(count: int) -> bytes:
    kinds = [b"d", b"e", b"f"]
    return b"".join(record(rng.choice(kinds), rng.randbytes(rng.randint(0, 60))) for _ in range(count))


CHUNK_BUGS: dict[str, Callable[[], list[bytes]]] = {
    "name": lambda: [record(b"H"), record(b"N", rng.randbytes(rng.randint(17, 90)))],
    "title": lambda: [record(b"H"), record(b"T", rng.randbytes(rng.randint(25, 90)))],
    "closed": lambda: [record(b"O"), record(b"C"), record(b"W")],
    "palette": lambda: [record(b"X")],
    "scale-x": lambda: [record(b"S", b"\0\7")],
    "scale-y": lambda: [record(b"S", b"\7\0")],
    "version": lambda: [record(b"V", bytes([rng.randint(10, 255)]))],
    "memo": lambda: [record(b"M", rng.randbytes(rng.randint(0, 40)))],
    "cycle": lambda: [record(b"R", b"\1")],
}


def chunks(steps: list[bytes], noise: int, depth: int) -> bytes:
    body = filler(noise)
    for step in steps:
        for _ in range(depth):
            inner = filler(noise // 4) + step + filler(noise // 4)
            step = record(b"G", inner) if rng.random() < 0.5 else record(b"L", b"\0" + inner)
        body += step + filler(noise)
    return b"CHNK" + struct.pack("<I", len(body)) + body


def xml_noise(depth: int) -> str:
    name = word()
    attributes = "".join(f' {word()}{i}="{word()}"' for i in range(rng.randint(0, 2)))
    inner = "".join(xml_noise(depth - 1) for _ in range(rng.randint(2, 4))) if depth else word(5, 30)
    return f"<{name}{attributes}>{inner}</{name}>\n"


def xml() -> bytes:
    row = f'<row>{xml_noise(1)}<ref kind="a" to="{word(20, 30)}">x</ref></row>'
    text = f'<list size="3">{xml_noise(1)}{row}</list>'
    for _ in range(3):
        name = word()
        text = f"<{name}>\n{xml_noise(2)}{text}{xml_noise(2)}</{name}>\n"
    return ('<?xml version="1.0"?>\n' + text).encode()


def json_noise(depth: int) -> object:
    if not depth:
        return rng.choice([word(), rng.randint(0, 9999), True, None])
    items = [json_noise(depth - 1) for _ in range(rng.randint(2, 5))]
    return items if rng.random() < 0.4 else {word(): item for item in items}


def json_document() -> bytes:
    value: object = {word(): json_noise(1), "id": word(), word(): json_noise(1)}
    for _ in range(3):
        value = {word(): json_noise(2), word(): [json_noise(2), value, json_noise(1)]}
    return json.dumps(value, indent=1).encode()


def go_quote(data: bytes) -> str:
    text = "".join(chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\x{b:02x}" for b in data)
    return f'"{text}"'


def write_go(folder: Path, *values: str) -> None:
    data = ("go test fuzz v1\n" + "".join(v + "\n" for v in values)).encode()
    write(folder / hashlib.sha256(data).hexdigest()[:16], data)


def write_minimize(out: Path, _count: int) -> None:
    """Large crashes of needle.c, chunks.c and xml.c."""
    write(out / "needle", needle(64 << 10))
    write(out / "needle-small", needle(512))
    write(out / "chunks-name", chunks(CHUNK_BUGS["name"](), 40, 0))
    write(out / "chunks-closed", chunks(CHUNK_BUGS["closed"](), 20, 2))
    write(out / "xml", xml())


def write_distinct(out: Path, prefix: str, count: int, make: Callable[[], bytes]) -> None:
    inputs: set[bytes] = set()
    while len(inputs) < count:
        inputs.add(make())
    for data in inputs:
        write(out / (prefix + hashlib.sha1(data).hexdigest()), data)


def write_crashes(out: Path, count: int) -> None:
    """Crashes of all ten bugs of chunks.c."""
    def crash() -> bytes:
        bug = rng.choice([*CHUNK_BUGS, "short"])
        if bug == "short":
            return b"CHNK" + rng.randbytes(rng.randint(1, 3))
        return chunks(CHUNK_BUGS[bug](), 4, rng.randint(0, 3))
    write_distinct(out, "crash-", count, crash)


def write_corpus(out: Path, count: int) -> None:
    """Inputs that chunks.c passes."""
    write_distinct(out, "", count, lambda: chunks([record(b"H")], 4, rng.randint(0, 3)))


def write_seeds(out: Path, count: int) -> None:
    """The testdata/fuzz folder of gotarget. Three in four of FuzzParse's seeds fail."""
    for _ in range(count):
        pairs = [f"{word()}={word()}" for _ in range(rng.randint(1, 12))]
        odd_pair = rng.choice([word() + '="', "flag=" + word(), "=" + word(), ""])
        pairs.insert(rng.randint(0, len(pairs)), odd_pair)
        write_go(out / "FuzzParse", f"string({go_quote(';'.join(pairs).encode())})")
    data = rng.randbytes(2000) + b"\xca\xfe" + rng.randbytes(2000)
    write_go(out / "FuzzTyped", f"[]byte({go_quote(data)})", f"int({rng.randint(10**6, 10**12)})",
             f'string("{word(50, 80)}")', "bool(true)", "float64(-1234.5678)", "byte('Q')")
    write_go(out / "FuzzJSON", f"[]byte({go_quote(json_document())})")


SETS = {"minimize": write_minimize, "crashes": write_crashes, "corpus": write_corpus, "seeds": write_seeds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=SETS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng.seed(arguments.seed)
    SETS[arguments.set](arguments.folder, arguments.count)


if __name__ == "__main__":
    main()
