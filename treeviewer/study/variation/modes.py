"""A cohort's main modes of variation."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from treeviewer.engine.statistics.centres.centre import Centre
from treeviewer.engine.statistics.variation import Variation, principal_geodesics
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.wording import counted, listed, measured
from treeviewer.study.approximation import sampled_method, sampled_note
from treeviewer.study.cohort import Cohort, Trees, as_cohort
from treeviewer.study.means import GeodesicResult, mean_of
from treeviewer.study.settings import Settings
from treeviewer.study.variation.hints import Hint, hints, traits_of

COMPONENTS = 5
_TANGENT_METHOD = (
    "Each tree was represented by the velocity with which the geodesic to it leaves the Fréchet mean (Feragen et al. "
    "2011), each person weighing one. Along a path, a branch that shrinks to nothing stays collapsed, a regrouping "
    "that most trees on that side share grows in its place, and each radius follows its regression among the trees "
    "that have the branch."
)
_MOST_HINTS = 3
_NEAR_TIE = 0.85
_FEW = 6


@dataclass(frozen=True, eq=False, repr=False)
class TangentResult(GeodesicResult):
    """One that follows each branch's curve away from the mean."""

    @property
    def settings(self) -> Settings:
        return self.cohort.with_curves.settings

    @property
    @abstractmethod
    def _centre(self) -> Centre: ...

    @property
    def approximation(self) -> str:
        return sampled_note(self._centre)

    @property
    def _tangent_method(self) -> str:
        return " ".join(filter(None, [self.distance_method, _TANGENT_METHOD, sampled_method(self._centre)]))


@dataclass(frozen=True, eq=False, repr=False)
class Modes(TangentResult):
    variation: Variation
    hints: list[list[Hint]]
    """For each mode."""

    @property
    def _centre(self) -> Centre:
        return self.variation.centre

    @property
    def sentence(self) -> str:
        return self.about(0)

    def about(self, component: int) -> str:
        """One mode in plain words."""
        found, shares = self.variation, self.variation.shares
        sentences = [
            f"Mode {component + 1} explains {percent(shares[component])} of the variance; "
            f"one standard deviation (SD) is {measured(found.deviations[component], self.unit)}."
        ]
        if own := self.hints[component][:_MOST_HINTS]:
            sentences.append(f"It goes with {listed([str(hint) for hint in own])}.")
        parts = found.centre.weights * (found.scores[:, component] / found.deviations[component]) ** 2
        if len(set(self.cohort.persons)) < _FEW:
            sentences.append("With so few people it describes just these trees.")
        elif parts.max() > 0.5:
            sentences.append(f"It is mostly what sets {self.cohort.names[parts.argmax()]} apart from the rest.")
        elif tied := [other for other in (component - 1, component + 1) if self._tied(component, other)]:
            others = listed([f"mode {other + 1}" for other in tied])
            sentences.append(f"It is about as large as {others}, so another sample may mix them.")
        return " ".join(sentences)

    @property
    def method(self) -> str:
        return (
            f"{self._tangent_method} Principal geodesics were approximated by the first "
            f"{counted(len(self.variation), 'principal component')} of these velocities (Fletcher et al. 2004). A "
            "mode's share of the variance is 1 − Σe²/Σd², where d is a tree's distance from the mean, and e its "
            "distance in tree space from the mode's tree at its score, or d if that is less; e may be measured along "
            "the tree's matching to the mean, which bounds it from above. A tree adds to a mode's share no more of its "
            "d² than the larger modes leave. What the mean's branches cannot express "
            "counts as unexplained. Correlations with the scores are descriptive and not corrected for their number."
        )

    @property
    def figures(self) -> dict[str, object]:
        found = self.variation
        modes = [
            {
                "mode": component + 1,
                "share": float(found.shares[component]),
                "sd": float(found.deviations[component]),
                "sentence": self.about(component),
                "goes_with": {hint.name: hint.strength for hint in self.hints[component]},
            }
            for component in range(len(found))
        ]
        return {"variance": found.centre.variance, "exact": found.exact, "converged": found.converged, "modes": modes}

    def columns(self) -> dict[str, Sequence[object]]:
        found = self.variation
        columns: dict[str, Sequence[object]] = {f"distance from mean ({self.unit})": found.centre.distances.tolist()}
        for component, share in enumerate(found.shares.tolist()):
            columns[f"mode {component + 1} score ({self.unit})"] = found.scores[:, component].tolist()
            columns[f"mode {component + 1} error ({self.unit})"] = found.errors[:, component].tolist()
            columns[f"mode {component + 1} share"] = [share] * len(self.cohort)
        return columns

    def _tied(self, component: int, other: int) -> bool:
        shares = self.variation.shares
        return 0 <= other < len(shares) and shares[max(component, other)] > _NEAR_TIE * shares[min(component, other)]


def modes_of(cohort: Trees, components: int = COMPONENTS, progress: Progress = unwatched) -> Modes:
    """The principal geodesics of the prepared trees, each person weighing one."""
    cohort = as_cohort(cohort)
    check_varies(cohort)
    maker = cohort.with_curves
    trees, settings = cohort.prepared(progress), maker.settings

    def compute() -> Variation:
        return principal_geodesics(
            trees,
            components=components,
            weights=cohort.weights,
            centre=mean_of(maker, progress),
            metric=settings.metric,
            thorough=settings.thorough,
            ordered=settings.ordered,
            progress=progress,
        )

    found = maker.remembered(("modes", components, cohort.weights.tobytes()), compute, progress)
    traits = traits_of(trees)
    return Modes(cohort, found, [hints(scores, traits, cohort) for scores in found.scores.T])


def check_has_curves(cohort: Cohort) -> None:
    if any(tree.frame.laid_out for tree in cohort.trees):
        raise TreeviewerError(
            "Variation bends and stretches the branches of the mean, and these trees came without coordinates. "
            "The map shows how they vary, and a test of groups what goes with it."
        )


def check_varies(cohort: Cohort) -> None:
    check_has_curves(cohort)
    check_several(cohort)


def check_several(cohort: Cohort) -> None:
    if len(cohort) < 2:
        raise TreeviewerError("One tree does not vary. Open two or more of the same kind.")


def percent(share: float) -> str:
    return f"{share:.0%}" if 0.0995 <= share < 0.995 or share >= 0.9995 else f"{share:.1%}"
