"""Two models on the cases that both were tested on."""

from collections.abc import Iterator

from core.documents import Block, Document, Heading, Paragraph, Table
from core.evaluation.calls import labelled, tells_types
from core.evaluation.charts import roc_chart
from core.evaluation.measures import ACCURACY, AUC, MAIN, TYPE_ACCURACY
from core.evaluation.outcomes import Outcomes, by_verdict
from core.evaluation.paired import difference, paired_table
from core.evaluation.scores import Scores
from core.evaluation.wording import METHODS, document, model_name, sample
from core.stats import Estimate
from domain.errors import CoxaError
from domain.wording import counted


def compare_models(first: Scores, second: Scores) -> Document:
    common_first, common_second = _on_common_cases(first, second)
    one, other = by_verdict(common_first), by_verdict(common_second)
    synthetic = first.synthetic or second.synthetic
    gain = difference(AUC, one, other)
    names = [*MAIN, ACCURACY, *[TYPE_ACCURACY] * (tells_types(first) and tells_types(second))]
    note = "Every common case counts. Shares depend on each model's own thresholds, and the AUC does not."
    blocks: list[Block] = [
        Paragraph(
            f"On {sample(one, synthetic=synthetic, outside=first.outside)}, the AUC of the second model, "
            f"{model_name(second)}, less that of the first, {model_name(first)}, is {gain}.{_reading(gain)}",
            "headline",
        ),
        _not_common(first, second, len(one)),
        Heading("Figures"),
        paired_table("The two models", {"First model": one, "Second model": other}, names, note),
        *_assessed_by_both(one, other),
        *roc_chart([(f"First: {first.model}", one), (f"Second: {second.model}", other)]),
        *METHODS,
    ]
    return document(f"{first.model} compared with {second.model}", blocks, synthetic=synthetic)


def _on_common_cases(first: Scores, second: Scores) -> tuple[Scores, Scores]:
    """A case's code means something only within its workspace."""
    others = {(case.case, case.truth): case for case in second.cases if first.outside == second.outside}
    common = [case for case in labelled(first) if (case.case, case.truth) in others]
    if not common:
        raise CoxaError(
            f"{first.model} and {second.model} have no test case in common, so evaluate both on the same set."
        )
    # The patients must be the same on both sides, even if they were regrouped between the two tests.
    matches = [others[case.case, case.truth].model_copy(update={"patient": case.patient}) for case in common]
    return first.model_copy(update={"cases": common}), second.model_copy(update={"cases": matches})


def _reading(gain: Estimate) -> str:
    if gain.low is None or gain.high is None:
        return ""
    if gain.low <= 0 <= gain.high:
        return " That shows no difference, but does not prove the two equal."
    return f" The {'second' if gain.low > 0 else 'first'} ranks these cases better."


def _not_common(first: Scores, second: Scores, common: int) -> Paragraph:
    only_first, only_second = (len(labelled(scores)) - common for scores in (first, second))
    if not only_first and not only_second:
        return Paragraph("Both models were tested on exactly these cases.")
    return Paragraph(
        f"Left out, as the other model was not tested on them with the same label: "
        f"{counted(only_first, 'case')} of the first model and {only_second:,} of the second.",
        "warning",
    )


def _assessed_by_both(one: Outcomes, other: Outcomes) -> Iterator[Table]:
    both = one.assessed & other.assessed
    if not both.all():
        sides = {"First model": one[both], "Second model": other[both]}
        note = f"Without the {counted(int((~both).sum()), 'case')} that either model refused."
        yield paired_table("Among cases that both assessed", sides, [AUC], note)
