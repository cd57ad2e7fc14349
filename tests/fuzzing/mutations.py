"""Seeded damage to a file: to its bytes, words, lines and numbers, and to what is packed or nested in it."""

import gzip
import json
import re
import struct
from contextlib import suppress
from io import BytesIO
from zipfile import BadZipFile, ZipFile

NUMBERS = [
    *["0", "-0", "1", "-1", "2", "3", "-7", "0.5", "1,5", "1e-9", "1e-320", "255", "65536", "1000000", "2147483648"],
    *["9223372036854775808", "1e12", "1e30", "-1e30", "1e155", "1e308", "1e999", "nan", "NaN", "inf", "-inf", "0x1F"],
    *["", "-", ".", "1e", "1_0", "²", "٣", "9" * 40, "9" * 5000],
]
WORDS = ["", " ", "\t", "\n", "\r", "\0", '"', "'", "\\", "#", ",", ";", "=", "{}", "%s", "../", "é", "肺", "x" * 3000]
VALUES = [
    *[None, True, False, 0, 1, -1, 2, 3, 7, 0.5, -0.5, 1e-300, 1000, 10**6, 10**12, 10**17, 10**30, 1e300],
    *[float("nan"), float("inf"), "", " ", "x", "1", "\0", "\ud800", "x" * 3000, [], [0], [1, 1], [-1, 10**12], [None]],
    *[[[]], [""], ["x"], {}, {"x": 1}],
]
_BINARY = {
    **dict.fromkeys(["<i", ">i"], (0, 1, -1, 2**31 - 1, -(2**31), 70_000)),
    **dict.fromkeys(["<h", ">h"], (0, 1, -1, 7, 2**15 - 1)),
    **dict.fromkeys(["<f", ">f", "<d"], (0, -1, 1e-38, 1e9, 3e38, float("inf"), float("nan"))),
    "<q": (0, -1, 2**40, 2**63 - 1),
}
_NUMBER = re.compile(rb"(?<![A-Za-z_])-?\d+\.?\d*(?:[eED][-+]?\d+)?")
_TOKEN = re.compile(rb"\w+|[^\w\s]")
_HEADER_BYTES = 600


def mutated(content, rng):
    """A checksum would refuse nearly all damage, so what is packed is usually unpacked first."""
    if rng.random() < 0.85:
        if content.startswith(b"\x1f\x8b"):
            return gzip.compress(mutated(gzip.decompress(content), rng), mtime=0)
        with suppress(BadZipFile), ZipFile(BytesIO(content)) as archive:
            return _with_mutated_member(archive, rng)
        if content.startswith(b"{"):
            return json.dumps(_with_other_value(json.loads(content), rng)).encode()
    changes = _OF_BINARY if b"\0" in content else _OF_TEXT
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        content = content and rng.choice(changes)(content, rng)
    return content


def _with_mutated_member(archive, rng):
    members = archive.infolist()
    (chosen,) = rng.choices(
        members, [1 + 20 * bool(re.search("json|sheets/|content", own.filename)) for own in members]
    )
    with ZipFile(packed := BytesIO(), "w") as copy:
        for member in members:
            content = archive.read(member)
            copy.writestr(member, mutated(content, rng) if member is chosen else content)
    return packed.getvalue()


def _with_other_value(document, rng):
    places, pending = [], [document]
    while pending:
        holder = pending.pop()
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            pending += [holder[key]] * isinstance(holder[key], dict | list)
    (holder, key), (other, its_key), roll = rng.choice(places), rng.choice(places), rng.random()
    if roll < 0.1:
        del holder[key]
    elif roll < 0.2:
        holder[key] = json.loads(json.dumps(other[its_key]))
    else:  # one of the same type gets past the first checks
        alike = [value for value in VALUES if isinstance(value, _kind_of(holder[key]))]
        holder[key] = rng.choice(VALUES if roll < 0.45 else alike)
    return document


def _kind_of(value):
    return {float: int | float, type(None): int | float | str | list}.get(type(value), type(value))


def _place(content, rng):
    return rng.randrange(min(len(content), _HEADER_BYTES) if rng.random() < 0.4 else len(content))


def _replaced(content, pattern, rng, replacement):
    if not (matches := list(pattern.finditer(content))):
        return content
    found = rng.choice(matches)
    if rng.random() < 0.15:  # wherever it stands, which keeps ids and columns consistent
        new = replacement(found[0], matches)[:50]
        return pattern.sub(lambda own: new if own[0] == found[0] else own[0], content)
    return content[: found.start()] + replacement(found[0], matches) + content[found.end() :]


def _truncated(content, rng):
    return content[: _place(content, rng)]


def _other_byte(content, rng):
    place = _place(content, rng)
    return content[:place] + rng.randbytes(rng.choice([0, 1, 1, 1, 2])) + content[place + 1 :]


def _other_binary_number(content, rng):
    form = rng.choice(list(_BINARY))
    packed = struct.pack(form, rng.choice(_BINARY[form]))
    place = _place(content, rng) // 2 * 2
    return content[:place] + packed + content[place + len(packed) :]


def _other_number(content, rng):
    return _replaced(content, _NUMBER, rng, lambda *_: rng.choice(NUMBERS).encode())


def _other_token(content, rng):
    def token(old, matches):
        word = rng.choice(WORDS).encode()
        return rng.choice([b"", old * 2, word, old + word, rng.choice(matches)[0], rng.choice(matches)[0]])

    return _replaced(content, _TOKEN, rng, token)


def _nested(content, rng):
    opening, closing = rng.choice([(b"(", b")"), (b"[", b"]"), (b"<a>", b"</a>"), (b'{"a":', b"}"), (b"\t", b"")])
    depth = rng.choice([1, 3, 3000])
    return _replaced(content, _TOKEN, rng, lambda old, _: opening * depth + old + closing * depth)


def _other_lines(content, rng):
    lines = content.splitlines(keepends=True)
    start = rng.randrange(len(lines))
    stop = start + rng.choice([1, 1, 2, len(lines)])
    before, run, after = lines[:start], lines[start:stop], lines[stop:]
    orders = before + after, before + run * 2 + after, before + run * 40 + after, run + before + after, run, after + run
    return b"".join(rng.choice(orders))


_OF_TEXT = [_truncated, _other_byte, _nested, *[_other_token] * 3, *[_other_lines] * 2, *[_other_number] * 5]
_OF_BINARY = [_truncated, _other_token, _other_lines, *[_other_byte, _other_number] * 2, *[_other_binary_number] * 3]
