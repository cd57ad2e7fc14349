"""How a comparison was made, as text for a paper."""

from treeviewer.engine.statistics.inference.bias import CLEAR, REACH
from treeviewer.engine.statistics.inference.branches import LEAST_IN_SUBTREE
from treeviewer.engine.statistics.inference.classification import FOLDS
from treeviewer.engine.statistics.inference.features import PRIOR_FREEDOM
from treeviewer.engine.statistics.inference.resizing import resizes_freely
from treeviewer.model.wording import listed
from treeviewer.study.approximation import landmark_method, sampled_method
from treeviewer.study.groups.findings import MOST_CLASSIFIER_PERMUTATIONS, Answer
from treeviewer.study.groups.question import Question
from treeviewer.study.settings_method import cohort_method, metric_method

LOCATION = (
    "Location was tested by PERMANOVA (Anderson 2001), with a pseudo-F whose denominator allows for unequal spread "
    "(compare Anderson et al. 2017); R² is the share of the remaining variance explained."
)
ON_ESTIMATES = (
    "The estimated distances do not depend on the column tested, so permuting it is as valid a test as on all pairs, "
    "though a less powerful one, and R² tends to be too low."
)


def shuffling(question: Question, permutations: int, seed: int) -> list[str]:
    """Where the p-values come from."""
    design = question.design
    strata = f", among those alike in {listed(design.stratified_by)}" * bool(design.stratified_by)
    steps = {
        f"P-values come from {permutations:,} random permutations (seed {seed}) of {question.column} "
        f"{'within' if question.paired else 'between'} persons{strata}.": not question.circular,
        "The groups were chosen on a map of these distances, so no p-values are given.": question.circular,
        "Every person gave as many trees, which were averaged, and counted once.": len(design) < len(question.cohort),
    }
    return [step for step, taken in steps.items() if taken]


def method(question: Question, answer: Answer, permutations: int, seed: int) -> str:
    design, branches = question.design, answer.found.branches
    covariates = [f"{name}{' (as classes)' * (own.dtype.kind == 'U')}" for name, own in question.covariates.items()]
    folds = min(FOLDS, int(design.persons.max()) + 1)
    cohort = question.cohort
    borrowed = branches and not cohort.settings.row.matches_curves
    resizing = ["keeping the matching to the mean"] * bool(branches)
    resizing += ["finding the distances anew"] * (not resizes_freely(cohort.settings.metric))
    by_qed = metric_method(cohort.with_curves.settings, cohort.trees) if borrowed else ""
    steps = {
        cohort_method(cohort.settings.for_distances, cohort.trees, cohort.depth_note) + landmark_method(cohort): True,
        " ".join(shuffling(question, permutations, seed)): True,
        f"All tests were adjusted for {listed(covariates)} by linear models, and permutations were "
        f"drawn in proportion to their likelihood under a linear model of {question.column} on those covariates (a "
        "conditional permutation test; Berrett et al. 2020).": question.adjusted_for,
        LOCATION: True,
        ON_ESTIMATES: cohort.is_large,
        "Spread was tested by the F of each person's distance from the fitted centre (PERMDISP; Anderson 2006), "
        "corrected for leverage and refitted in each permutation.": True,
        "Each two groups were also compared in location, with the correction of Holm (1979).": answer.pairs,
        f"Persons were classified by the nearest group centre in {folds}-fold cross-validation, with any covariates "
        "fitted on the training folds alone, and balanced accuracy was tested against "
        f"{min(permutations, MOST_CLASSIFIER_PERMUTATIONS):,} permutations.": answer.found.classification
        and not question.circular,
        f"Presence, length and calibre rest on plain QED, which matches whole branches. {by_qed}": borrowed,
        "Every tree was matched to the Fréchet mean of the cohort (Feragen et al. 2011), which was made without "
        f"{question.column}. At each of its branches, presence, log length and log radius (over the middle half) were "
        f"tested, as were their means over each subtree of {LEAST_IN_SUBTREE} branches or more. An absent branch was "
        f"missing in length and radius. Variances were moderated towards those of like branches with {PRIOR_FREEDOM} "
        "degrees of freedom (after Smyth 2004), and the family-wise error over all these "
        "tests was held at 5% by the step-down of Westfall and Young (1993). Each measure was tested over the whole "
        "tree by the lesser p of its mean over the branches and of the sum of their statistics, calibrated by the same "
        "permutations.": branches,
        sampled_method(answer.mean): answer.mean and answer.mean.sought_among,
        f"The number of branches went with {question.column} (F test, p ≤ {CLEAR}), so greater calibre along with "
        f"fewer branches counted only beyond {REACH}% for each 1% in their number.": branches and branches.shallowness,
        "The tests were repeated with every tree scaled to one root mean square radius, "
        f"{listed(resizing)}.": answer.at_one_size,
        f"The {len(answer.corrected)} tests of whole trees other than the classifier were corrected for one another by "
        "the least p of Westfall and Young (1993); a p-value is of one test unless called "
        "corrected.": not question.circular,
    }
    return " ".join(step for step, taken in steps.items() if taken)
