"""Newick and NEXUS files. Either may have the other's ending, so the content decides."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from treeviewer.formats.limits import FormatError
from treeviewer.formats.notes import SIGNATURE, origin_in
from treeviewer.formats.phylogenies import nexus
from treeviewer.formats.phylogenies.branches import Branches, branches_of
from treeviewer.formats.phylogenies.newick import Nodes, parse
from treeviewer.formats.phylogenies.nexus import Written
from treeviewer.formats.phylogenies.statements import COMMENT, is_nexus, statements
from treeviewer.formats.phylogenies.writing import further_attributes, newick_text, nexus_text
from treeviewer.formats.reading import Reading
from treeviewer.formats.table import ENDINGS, NEXUS, ending_of
from treeviewer.formats.text import decoded
from treeviewer.model.phylogram import phylogram
from treeviewer.model.rootedness import rootedness
from treeviewer.model.tree import Tree

MOST_TREES, MOST_BRANCHES = 20_000, 2_000_000
_BLANK = re.compile(rf"(?:\s|{COMMENT})*+").fullmatch
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")  # but for white space, and the mark with which DOS ends a file
_START = re.compile(rb"\s*(#nexus|(\[[^\]]*\]\s*)*(\([^\n]*[,(:]|\(\s*\n)|\[[^\]]*\]\s*#nexus)", re.IGNORECASE)
_AFTER_A_REPORT = re.compile(rb"^\([^\n]*\)[^\s()]*;\r?$", re.MULTILINE)
_REMARKS = re.compile(r"[^(\[]*\n")


def recognises(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            start = file.read(65_536)
    except OSError:
        return False
    start = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    if ending_of(path) == ".tre" and re.match(rb"[^=(]*\(", start):  # TubeTK's start with a key and its value
        return True
    return bool(_START.match(start) or _AFTER_A_REPORT.search(start))


def collection(reading: Reading, name: str) -> list[Tree]:
    """Every tree, in the file's order."""
    text = decoded(reading.path.read_bytes())
    written, is_ours = _written(text), f"[{SIGNATURE}]" in text[:100]
    parts, marks, origins = list[Branches](), list[bool | None](), list[dict[str, Any]]()
    for place, tree in enumerate(written):
        reading.progress(place, 2 * len(written))
        try:
            nodes = parse(tree.text)
            parts.append(_branches(nodes, tree))
        except FormatError as error:
            raise FormatError(f"{f'tree {place + 1:,}' if len(written) > 1 else 'the tree'} {error}.") from error
        marks.append(nodes.marked_rooted)
        origins.append(origin_in(re.findall(r"\[(.*?)\]", nodes.preamble)) if is_ours else {})
    kinds = rootedness([part.parents for part in parts], marks, reading.options.rooted)
    trees: list[Tree] = []
    for part, (rooted, said), own, origin in zip(parts, kinds, _names(written, name, is_ours), origins, strict=True):
        reading.progress(len(written) + len(trees), 2 * len(written))
        fields = {"attributes": part.attributes, "name": own, "repairs": (*said, *part.repairs), **origin}
        trees.append(phylogram(part.parents, part.labels, part.lengths, rooted=rooted, **fields))
    return trees


def write_collection(trees: Sequence[Tree], path: Path) -> None:
    if stranger := next((tree for tree in trees if not tree.frame.phylogram), None):
        raise FormatError(f"this format holds phylograms, and {stranger.name} is none.")
    text = nexus_text(trees) if _is_named_nexus(path) else newick_text(trees)
    path.write_text(text, "utf-8", "replace", newline="\n")


def unsaved_in(tree: Tree, path: Path) -> list[str]:
    if not tree.frame.phylogram:
        return ["coordinates", *["radii"] * (tree.radii is not None), "branches that lead to no named leaf"]
    return [] if _is_named_nexus(path) else further_attributes(tree)


def _is_named_nexus(path: Path) -> bool:
    return ENDINGS[ending_of(path)] is NEXUS


def _written(text: str) -> list[Written]:
    if _CONTROL.search(text):
        raise FormatError("it is not text.")
    trees = nexus.trees_in(text) if is_nexus(text) else _newick_trees(text)
    branches = sum(tree.text.count("(") + _commas(tree.text) for tree in trees)
    for count, most, things in ((len(trees), MOST_TREES, "trees"), (branches, MOST_BRANCHES, "branches")):
        if count > most:
            raise FormatError(f"it has {count:,} {things}, and the limit is {most:,}; thin the sample first.")
    return trees


def _commas(text: str) -> int:
    return (re.sub(COMMENT, "", text) if "[" in text else text).count(",")


def _newick_trees(text: str) -> list[Written]:
    """The last semicolon may be missing, and so may all where each tree has a line to itself.

    Lines of other text before a tree, as in a program's report, are passed over.
    """
    found = [statement for statement in statements(text) if not _BLANK(statement)]
    if not any("(" in statement for statement in found):
        raise FormatError("it holds no tree in brackets, so it is neither Newick nor NEXUS.")
    found = [statement[remarks.end() :] if (remarks := _REMARKS.match(statement)) else statement for statement in found]
    lines = [line for line in found[0].splitlines() if not _BLANK(line)] if len(found) == 1 else []
    if lines and all(0 < line.count("(") == line.count(")") for line in lines):
        found = lines
    return [Written(statement) for statement in found]


def _branches(nodes: Nodes, written: Written) -> Branches:
    branches = branches_of(nodes, written.translation)
    if re.search(r"\[&W ", nodes.preamble, re.IGNORECASE):
        branches.repairs.append("The file gives this tree a weight, which is not used: each tree counts once.")
    return branches


def _names(written: list[Written], stem: str, is_ours: bool) -> list[str]:
    """The file's name, and after it each tree's own if those tell the trees apart, or else its number."""
    if len(written) == 1:
        return [stem]
    own = [tree.name for tree in written]
    telling = all(own) and len(set(own)) == len(own)
    if telling and is_ours:
        return own
    return [f"{stem} {name if telling else number}" for number, name in enumerate(own, 1)]
