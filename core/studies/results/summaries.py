"""Each question on its own: means, counts of choices, and originals that were called wrong."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from core.documents import Table
from core.studies.protocol import Ask, Design
from core.studies.results.sample import Sample, Study
from core.studies.results.section import Section, table
from core.studies.results.violins import violin_charts
from core.studies.results.wording import decimals_for, in_stratum, listed, mean_noun, named, stated_mean
from domain.records import QuestionKind
from domain.wording import counted

ORIGINAL_WRONG = "original_wrong"
MAX_IN_HEADLINE = 6
MAX_FINDINGS = 20


def summary_section(study: Study, asks: Sequence[Ask]) -> Section:
    means = {(ask.key, name): group.mean(ask) for ask in asks for name, group in study.groups.items()}
    headlines = []
    if asks and not study.arms and study.protocol.design is Design.RATING:
        for name in islice(study.groups, MAX_IN_HEADLINE):
            figures = (
                f"{mean_noun(ask)} for {named(ask.key)} was {stated_mean(means[ask.key, name], ask)}"
                for ask in asks[:MAX_IN_HEADLINE]
                if ask.key != ORIGINAL_WRONG
            )
            headlines += [in_stratum(name, f"{sentence}.") for sentence in [listed(figures)] if sentence]
    rows = [(*key, mean) for key, mean in means.items()]
    note = "Intervals allow for repeated raters and cases."
    if any(ask.kind is QuestionKind.YES_NO for ask in asks):
        note += " The mean of a yes/no question is the share of yes answers."
    flagged = _flagged_originals(study)
    return Section(
        [*headlines, *flagged.headlines],
        [
            *table("Means", ("Question", study.group_noun, "Mean"), rows, note, decimals_for(asks)),
            *_by_finding(study, [ask for ask in asks if ask.kind is not QuestionKind.YES_NO]),
            *_choices(study),
            *flagged.tables,
        ],
        violin_charts(study, asks),
    )


def by_finding(group: Sample) -> dict[str, Sample]:
    """Empty unless there are several to tell apart."""
    parts = group.split(lambda rating: rating.item.finding or "unlabelled")
    return parts if 1 < len(parts) <= MAX_FINDINGS else {}


def _by_finding(study: Study, asks: Sequence[Ask]) -> list[Table]:
    if study.group_noun == "Stratum":  # a few cases each, too few to split again
        return []
    parts = {name: by_finding(group) for name, group in study.groups.items()}
    means = (
        (ask.key, name, finding, part.mean(ask))
        for ask in asks
        for name in parts
        for finding, part in parts[name].items()
    )
    columns = ("Question", study.group_noun, "Finding", "Mean")
    return table("Means by finding", columns, list(means), decimals=decimals_for(asks))


def _choices(study: Study) -> list[Table]:
    rows = []
    for ask in study.questions(QuestionKind.CHOICE):
        for name, group in study.groups.items():
            counts = Counter(group.answers(ask).tolist())
            rows += [
                (ask.key, name, option, counts[position], counts.total())
                for position, option in enumerate(ask.options.values())
            ]
    title = "Labels given" if study.protocol.design is Design.LABELLING else "Choices"
    note = "Counts of the raters' answers, so an item counts once for each rater."
    return table(title, ("Question", study.group_noun, "Option", "Count", "Out of"), rows, note)


def _flagged_originals(study: Study) -> Section:
    ask = study.protocol.question(ORIGINAL_WRONG)
    if not (ask and ask.kind is QuestionKind.YES_NO):
        return Section()
    rows, counts = [], []
    for stratum, sample in study.strata.items():
        asked = Counter(each.item.case for each in sample.ratings if ask.key in each.answers)
        flags = Counter(each.item.case for each in sample.ratings if each.answers.get(ask.key) == 1)
        rows += [(stratum, case, flags[case], asked[case]) for case in sorted(flags)]
        which = f"'{stratum}' case" if stratum else "case"
        counts.append(f"{len(flags):,} of {counted(len(asked), which)}")
    return Section(
        [f"The original report was flagged as wrong in {listed(counts)}."],
        table("Originals flagged as wrong", ("Stratum", "Case", "Flags", "Out of"), rows),
    )
