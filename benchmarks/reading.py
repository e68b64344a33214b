"""The report reader's accuracy and speed: `python -m benchmarks.reading [NAME...]`. Needs ../shared/data."""

import argparse
import gc
import hashlib
import json
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import seconds
from core.demo.synthetic import draw_case
from core.reports.cues import Role
from core.reports.lexicon import default_lexicon
from core.reports.passages import parse
from core.reports.radlex import load_radlex
from core.reports.reader import Reader, Status, read_report
from core.reports.sections import Section, SectionKind
from core.stats.intervals import clustered_estimate, proportion
from core.tables import read_table
from domain.findings import FractureType, Language

DATA = Path(__file__).parents[2] / "shared" / "data"
Pair = tuple[bool, bool, str]  # the truth, our answer, and the cluster that the case belongs to
CLINLP_MARKS = {
    "Absent": {Role.NEGATED},
    "Uncertain": {Role.SPECULATED, Role.QUESTIONED},
    "Historical": {Role.HISTORICAL},
}
STRAINS = {
    "reports": "Findings: No dislocation. Left neck fracture, Garden III.\n",
    "no full stop": "no old left fracture or possible neck arthrosis and ",
    "one word": "fractuur",
    "open tags": "<p a='",
    "line ends": "fracture\n",
    "headers": "Conclusion: no fracture. Conclusion: left fracture ",
    "marks": "?#., ",
}


def rows(name: str) -> list[dict[str, str]]:
    return [row.cells for row in read_table(DATA / name).rows]


def is_held_out(text: str) -> bool:
    return hashlib.sha256(" ".join(text.lower().split()).encode()).digest()[0] % 2 == 1


def mark_at(text: str, start: int) -> Role | None:
    """ConText's verdict on a word, whether or not the lexicon knows it."""
    parsed = parse(text, [Section(SectionKind.FINDINGS, 0, len(text))], default_lexicon())
    words = zip(parsed.marks, parsed.words.places, strict=True)
    return next((mark for mark, place in words if place.end() > start), None)


def negex_pairs() -> list[Pair]:
    pairs = []
    for row in rows("negation/negex_english.csv"):
        sentence, concept = (
            " ".join(row["sentence"].split()),
            re.escape(" ".join(row["concept"].split()).upper()),
        )
        # The kit writes the concept in capitals. One that is not in its sentence counts as affirmed.
        found = re.search(rf"(?<!\w){concept}(?![\w'])", sentence) or re.search(concept, sentence, re.I)
        negated = found is not None and mark_at(sentence, found.start()) is Role.NEGATED
        pairs.append((row["status"] == "Negated", negated, sentence.lower()))
    return pairs


def print_f1(name: str, pairs: Sequence[Pair]) -> None:
    truth, ours, clusters = map(np.array, zip(*pairs, strict=True))
    f1 = clustered_estimate(
        lambda i: 2 * (truth & ours)[i].sum() / max(1, truth[i].sum() + ours[i].sum()), clusters
    )
    counts = f"{sum(truth & ours)} found, {sum(~truth & ours)} added, {sum(truth & ~ours)} missed"
    print(f"{name}: F1 {f1}; {counts}; agreement {np.mean(truth == ours):.3f}")


def print_halves(name: str, pairs: Sequence[Pair]) -> None:
    print_f1(f"{name}, development half", [pair for pair in pairs if not is_held_out(pair[2])])
    print_f1(f"{name}, held-out half", [pair for pair in pairs if is_held_out(pair[2])])
    print_f1(f"{name}, whole", pairs)


def negation() -> None:
    print_halves("NegEx kit", negex_pairs())


def dutch() -> None:
    documents = json.loads((DATA / "negation/clinlp_dutch.json").read_text(encoding="utf-8"))["docs"]
    # The offsets are those of the texts before each concept became "ENTITY", so the word is looked up.
    cases = [
        ({each["value"] for each in note["qualifiers"]}, mark_at(text, text.index(note["text"])), text)
        for text, notes in ((document["text"], document["annotations"]) for document in documents)
        for note in notes
    ]
    for value, roles in CLINLP_MARKS.items():
        print_halves(
            f"clinlp, {value}", [(value in truth, mark in roles, text) for truth, mark, text in cases]
        )


def open_i_reports(*names: str) -> list[str]:
    table = rows("reports/openi_chest.csv")
    return ["\n".join(f"{name.upper()}: {row[name]}" for name in names if row[name]) for row in table]


def mesh_pairs() -> list[Pair]:
    """MeSH indexes old and doubtful fractures too, so every one that is not denied counts."""
    pairs = []
    for row in rows("reports/openi_chest.csv"):
        text = f"{row['findings']}\n\n{row['impression']}"
        mentions = read_report(text).mentions
        stated = any(
            each.concept_id.endswith("fracture") and each.status is not Status.NEGATED for each in mentions
        )
        pairs.append(("fracture" in row["me_sh"].lower(), stated, text))
    return pairs


def mesh() -> None:
    print_halves("Open-i MeSH fracture", mesh_pairs())


def labelled() -> None:
    right = []
    for row in rows("reports/hip_model_labelled.csv"):
        reading = read_report(row["report"])
        fracture = reading.findings.fracture
        ours = ("other" if fracture is FractureType.UNSPECIFIED else fracture, reading.findings.side)
        right.append((*ours, str(int(reading.uncertain))) == (row["fracture"], row["side"], row["uncertain"]))
    print(f"Labelled hip reports: {proportion(np.array(right), np.arange(len(right)))}")


def synthetic(seed: int = 3, count: int = 2000) -> None:
    for language in Language:
        outcomes: Counter[str] = Counter()
        for case in (draw_case(seed, index, language=language) for index in range(count)):
            found = read_report(case.report).findings
            for name, truth in vars(case.findings).items():
                ours = getattr(found, name)
                outcomes[
                    f"{name} {'right' if ours == truth else 'not stated' if ours is None else 'WRONG'}"
                ] += 1
        print(f"Synthetic, {language}, n = {count}: {dict(sorted(outcomes.items()))}")


def speed() -> None:
    corpora = {
        "findings and impression": open_i_reports("findings", "impression"),
        "all four sections": open_i_reports("indication", "comparison", "findings", "impression"),
    }
    print(f"First use: {seconds(default_lexicon.__wrapped__):.2f} s")
    start = time.perf_counter()
    radlex = load_radlex(DATA / "radlex/radlex_2017_rid_name_parent.csv")
    print(f"Loading RadLex: {time.perf_counter() - start:.1f} s for {len(radlex.concepts):,} concepts")
    for name, reader in (("Own lexicon", Reader()), ("With RadLex", Reader(lexicon=radlex))):
        for corpus, reports in corpora.items():
            taken = _processor_seconds(partial(_read_all, reader, reports), repeats=5)
            print(f"{name}, {corpus}: {len(reports) / taken:,.0f} reports a second (n = {len(reports):,})")
        for strain, unit in STRAINS.items():
            texts = [unit * (length // len(unit)) for length in (20_000, 200_000)]
            short, long = (_processor_seconds(partial(reader.read, text), repeats=3) for text in texts)
            print(f"  {strain}: {long:.2f} s for 200,000 characters, {long / short:.1f}x a tenth of them")


def _read_all(reader: Reader, reports: list[str]) -> None:
    for report in reports:
        reader.read(report)


def _processor_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median, in this thread's own time, which other work on the machine changes little."""
    times = []
    for _ in range(repeats):
        gc.collect()
        gc.freeze()  # or a short run would pay, now and then, for a sweep over all that is loaded
        start = time.thread_time()
        work()
        times.append(time.thread_time() - start)
    return float(np.median(times))


if __name__ == "__main__":
    benchmarks = {each.__name__: each for each in (labelled, synthetic, negation, dutch, mesh, speed)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reading")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of: {', '.join(benchmarks)}")
    for chosen in parser.parse_args().names or benchmarks:
        benchmarks[chosen]()
