"""How every command opens its paths, and the options that say how."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from treeviewer.cli.options import PATH, Command, option_in, together
from treeviewer.cli.outputs import named_files
from treeviewer.cli.reporting import note, note_left_out, progress_bar
from treeviewer.cli.scheduler import SCHEDULER
from treeviewer.model.errors import FileError
from treeviewer.model.files import check_targets
from treeviewer.model.wording import some
from treeviewer.study.file import has_study_ending

if TYPE_CHECKING:
    from treeviewer.formats.reading import Options
    from treeviewer.model.tree import Tree
    from treeviewer.study.entry import Entry
    from treeviewer.study.opening import Arrival, Opened
    from treeviewer.study.study import Study

REAL_NAMES = "Only the shared study is under pseudonyms. Names from the other files may show in the result."


class Opener:
    def __init__(self, options: "Options", subjects: Path | None, pixel_size: float | None, unit: str | None) -> None:
        self._options, self._subjects, self._units = options, subjects, (pixel_size, unit)
        self._met_pseudonyms = self._met_names = False

    def open(self, paths: Sequence[Path], **how: Any) -> "Opened":
        """As `read`, with units and sides adjusted. Where files join a study, the options are about those files."""
        result = self.read(paths, **how)
        entries = [entry for entry in result.study.entries if entry.paths]
        if all(map(has_study_ending, paths)):
            entries = list(result.study.entries)
        return result._replace(study=self.adjusted(result.study, [entry.key for entry in entries]))

    def read(
        self,
        paths: Sequence[Path],
        *,
        beside: "Study | None" = None,
        chief_only: bool = False,
        strict: bool = False,
    ) -> "Opened":
        """Each file that fails gets one line and, if `strict`, ends the command. No output may replace what is read."""
        from treeviewer.study.opening import opened, opening
        from treeviewer.study.overwriting import check_spared

        check_targets(named_files(), paths)
        with progress_bar("Reading") as progress:
            how: dict[str, Any] = {"subjects": self._subjects, "beside": beside, "chief_only": chief_only}
            result = opened(arrivals := list(opening(paths, progress, self._options, **how)), beside)
        self._note_mixing(arrivals, beside)
        check_spared(result.study, named_files())
        passed = defaultdict(list)
        for notice in result.notices:
            passed[notice.cause].append(str(Path(*Path(notice.path).parts[-2:])))
        for cause, files in passed.items():
            note(f"Passed over {some(files)}: {'in each case, ' * (len(files) > 1)}{cause}")
        for failure in result.failures:
            note(failure)
        if result.failures and strict:
            raise SystemExit(1)
        return result

    def _note_mixing(self, arrivals: Sequence["Arrival"], beside: "Study | None") -> None:
        was_said = self._met_pseudonyms and self._met_names
        self._met_pseudonyms |= any(own and own.pseudonymous for own in (beside, *(one.study for one in arrivals)))
        self._met_names |= any(one.has_real_names for one in arrivals)
        if self._met_pseudonyms and self._met_names and not was_said:
            note(REAL_NAMES)

    def adjusted(self, study: "Study", keys: Sequence[str]) -> "Study":
        if self._options.mirror_left:
            from treeviewer.model.edits.frames import mirror
            from treeviewer.study.eyes import unmirrored_left_eyes

            study = study.edited(list({entry.key for entry in unmirrored_left_eyes(study)} & set(keys)), mirror)
        if self._options.rooted is not None:
            from treeviewer.model.edits.phylograms import set_rooted

            study = study.edited(keys, set_rooted, self._options.rooted)
        if not any(self._units):
            return study
        from treeviewer.study.units import calibrated

        after = study.edited(keys, calibrated, *self._units)
        if kept := [study[key].name for key in keys if study[key].tree is after[key].tree]:
            note(f"Not calibrated, since the option does not apply to their unit: {some(kept)}.")
        return after


def _parse_columns(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    pairs = [text.partition("=") for text in texts]
    if not all(role and sign for role, sign, _ in pairs):
        raise click.BadParameter("give a role and a heading, as in parent=Upstream.")
    return {role: heading for role, _, heading in pairs}


_option = partial(option_in, "Reading")
MIRROR_LEFT = _option("--mirror-left", is_flag=True, help="Mirror left eyes, so that they lie as right ones do.")
PIXEL_SIZE = _option(
    "--pixel-size", type=click.FloatRange(0, min_open=True), metavar="MM", help="Convert pixels to millimetres."
)
_reading_options = together(
    _option("--subjects", type=PATH, metavar="TABLE", help="The table of groups and covariates."),
    _option("--segment", help="What to trace in an image: a segment's name, a label's number or a colour."),
    _option(
        "--column", "columns", multiple=True, callback=_parse_columns, metavar="ROLE=HEADING",
        help="Which column of a tree's table plays a role; may be repeated.",
    ),
    _option("--space", type=click.Choice(["RAS", "LPS"], case_sensitive=False), help="Of files that do not say."),
    _option("--mtg-scale", type=int, metavar="N", help="The scale of an MTG file whose units become branches."),
    _option("--rooted/--unrooted", default=None, help="How to take Newick and NEXUS trees, whatever they say."),
    MIRROR_LEFT,
    PIXEL_SIZE,
    _option("--unit", type=click.Choice(["nm", "um", "mm", "cm", "m"]), help="Of files that do not say."),
    SCHEDULER,
)  # fmt: skip


def reads(command: Command) -> Command:
    """Give a command the options of reading, which reach it as one `opener`."""

    @wraps(command)
    def with_opener(subjects: Path | None, pixel_size: float | None, unit: str | None, **given: Any) -> None:
        from treeviewer.formats.reading import Options

        options = Options(**{field.name: given.pop(field.name) for field in fields(Options) if field.name in given})
        command(opener=Opener(options, subjects, pixel_size, unit), **given)

    return _reading_options(with_opener)


def chosen_entries(study: "Study", names: Sequence[str], everything: bool) -> list["Entry"]:
    """For a command that pools nothing, so that a derived tree, such as a mean, counts too."""
    if names:
        return [study[key] for key in dict.fromkeys(study[name].key for name in names)]
    note_left_out(entry for entry in study.entries if not (everything or entry.derived))
    return [entry for entry in study.entries if everything or entry.derived or entry.in_cohort]


def only_tree(entries: Sequence["Entry"], path: Path) -> "Tree":
    if len(entries) != 1:
        raise FileError(path, f"it gives {len(entries):,} trees, and one is needed here.")
    return entries[0].tree
