"""Bringing more into a study that is open, so that no work is lost and no tree counts twice."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from treeviewer.model.subjects import SubjectTable
from treeviewer.model.tree import Tree
from treeviewer.study.entry import STRAY, Entry
from treeviewer.study.figures import SavedFigure
from treeviewer.study.loading import named, unique_name
from treeviewer.study.study import PART_OF, Study

OUTDATED = "its file was read again, and gave another tree"
NAMESAKE = "the study has a tree of that name already, so this may be the same scan"


def merged(study: Study, other: Study) -> Study:
    """With the trees and figures of another study. An empty study also takes its settings, pair and view."""
    if not study.entries:
        return other
    study = study.with_entries(_doubted([entry for entry in other.entries if entry.key not in study], study.cohort))
    study = replace(study, figures=_all_figures(study.figures, other.figures))
    return study if other.table is None else with_better_table(study, other.table)


def _all_figures(own: Sequence[SavedFigure], others: Sequence[SavedFigure]) -> tuple[SavedFigure, ...]:
    """Another figure of a name that is taken gets a number, and only once, however often it comes."""
    figures = {saved.name: saved for saved in own}
    for saved in others:
        namesakes = (one for name, one in figures.items() if saved.name in (name, name.rpartition(" #")[0]))
        if not any(replace(one, name=saved.name) == saved for one in namesakes):
            name = unique_name(saved.name, set(figures))
            figures[name] = replace(saved, name=name)
    return tuple(figures.values())


def with_better_table(study: Study, table: SubjectTable) -> Study:
    """With this table if it describes more of the trees, or as many and is the present one brought up to date."""
    if study.table is None:
        return study.with_table(table)
    if (study.table.headings, study.table.rows) == (table.headings, table.rows):
        return study
    other = study.with_table(table.succeeding(study.table))
    rivals = (other, study) if table.name == study.table.name else (study, other)
    return max(rivals, key=lambda one: len(one.attachment.subjects) if one.attachment else 0)


def with_read(study: Study, arrived: Sequence[Entry], *, as_pair: bool) -> Study:
    """With the trees of whole files that were just read.

    A tree that is listed already stays, with its edits. What a changed file gave before is excluded if it was
    edited, and otherwise makes way.
    """
    files, places = {entry.files for entry in arrived}, set(map(_place, arrived))
    earlier = [entry for entry in study.entries if entry.files and entry.files in files]
    # Files that were read before the study was saved may have moved since.
    listed: dict[Hashable, list[Entry]] = defaultdict(list)
    for entry in earlier:
        if not entry.paths or _place(entry) in places:
            listed[_likeness(entry)].append(entry)
    entries = [_as_listed(entry, listed[_likeness(entry)]) for entry in _named_alike(arrived, earlier)]

    keys = {entry.key for entry in entries}
    outdated = [old for old in earlier if _place(old) in places and old.key not in keys]
    forerunners = {(_place(old), old.known_as): old for old in outdated if old.exclusion != OUTDATED}
    there = {entry.key for entry in earlier}
    fresh = [entry for entry in entries if entry.key not in there]
    heirs = {new.key: _heir(new, old) for new in fresh if (old := forerunners.get((_place(new), new.known_as)))}
    saved = [old for old in study.cohort if old.files and not old.paths and _place(old) not in places]
    changes = {new.key: new for new in _doubted(fresh, saved)} | heirs
    entries = [changes.get(entry.key, entry) for entry in entries]

    keys = {entry.key for entry in entries}
    if outdated:
        study = study.excluded(*(old.key for old in outdated if old.edited and old.in_cohort), reason=OUTDATED)
        study = study.removed(*(old.key for old in outdated if not old.edited and old.key not in keys))
    study = _results_apart(study.with_entries(entries))
    if not as_pair:
        return study
    shown = [entry.key for entry in entries if entry.chief]
    shown = shown if len(shown) > 1 else [entry.key for entry in entries if entry.in_cohort] or shown
    return study.with_pair(*(shown[:2] if len(shown) > 1 else (study.pair[0], shown[0])))


def _results_apart(study: Study) -> Study:
    """Beside observed trees, a saved mean or frame of a morph is no subject. Among their like, they are the cohort."""
    results = [entry for entry in study.entries if entry.derived or entry.as_read.derived or entry.as_read.interpolated]
    if len(results) in (0, len(study.entries)):
        return study
    return study.with_entries(replace(entry, derived=True) for entry in results if entry.paths and not entry.derived)


def _place(entry: Entry) -> Hashable:
    return entry.folder, entry.files


def _named_alike(arrived: Sequence[Entry], earlier: Sequence[Entry]) -> list[Entry]:
    """Where the study has p1/mask and p2/mask, a further mask is p3/mask, although it came alone."""
    depths = {old.files: old.known_as.count("/") for old in sorted(earlier, key=lambda old: -old.known_as.count("/"))}

    def renamed(entry: Entry) -> Entry:
        if (depth := depths.get(entry.files, 0)) <= entry.name.count("/"):
            return entry
        name = "/".join([*entry.paths[0].parent.parts[1:][-depth:], entry.name.rpartition("/")[2]])
        return replace(entry, tree=(tree := named(entry.tree, name)), as_read=tree, known_as=name)

    return list(map(renamed, arrived))


def _heir(new: Entry, old: Entry) -> Entry:
    """A changed file's tree has the old one's place in the list, unless that holds edits, and the user's exclusion."""
    is_users = old.exclusion not in (None, STRAY) and not str(old.exclusion).startswith(PART_OF)
    key, exclusion = new.key if old.edited else old.key, old.exclusion if is_users else new.exclusion
    return replace(new, key=key, exclusion=exclusion, drawn_group=old.drawn_group)


def _doubted(entries: Sequence[Entry], cohort: Sequence[Entry]) -> list[Entry]:
    """Only the user can tell a corrected file from another visit's, so until then the cohort stays as it was."""
    names = {entry.known_as for entry in cohort}
    return [replace(new, exclusion=NAMESAKE) if new.in_cohort and new.known_as in names else new for new in entries]


def _likeness(entry: Entry) -> Hashable:
    tree = entry.as_read
    return entry.files, tree.points.shape, tree.frame, tree.points[[0, -1]].tobytes()


def _as_listed(arrived: Entry, candidates: list[Entry]) -> Entry:
    """The listed entry that was read from the same file with the same result, or else the new one."""
    for old in sorted(candidates, key=lambda old: old.folder != arrived.folder):
        if (not old.paths or old.folder == arrived.folder) and _same_tree(old.as_read, arrived.tree):
            candidates.remove(old)
            exclusion = None if old.exclusion == OUTDATED else old.exclusion
            return replace(old, paths=arrived.paths, folder=arrived.folder, exclusion=exclusion)
    return arrived


def _same_tree(one: Tree, other: Tree) -> bool:
    def arrays(tree: Tree) -> list[bytes]:
        columns = tree.parents, tree.points, tree.radii, *tree.attributes.values(), *tree.point_attributes.values()
        return [column.tobytes() for column in columns if column is not None]

    return arrays(one) == arrays(other)
