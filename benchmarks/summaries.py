"""Summaries, judged by keywords that share no code with the check. `python -m benchmarks.summaries PART`

hips           the composer, against the planted truth of synthetic cases and the labels of written reports
check          the check, on the held-out faithful summaries and planted faults
chest FOLDER   a summariser trained on Open-i, against its MeSH terms
speed FOLDER   that summariser's generation, beside a plain loop
"""

import csv
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import quantiles

from benchmarks.timing import compare, seconds
from core.demo.synthetic import draw_case
from core.reports.reader import Reader
from core.summaries.check import check
from core.summaries.composer import simplified
from core.summaries.corpus import table_corpus
from core.summaries.results import rouge, share
from core.summaries.source import Source
from core.summaries.summariser import load_summariser
from core.summaries.summary import checked, composed
from core.summaries.testing import commonest_impression
from core.summaries.wording import Wording
from domain.findings import Language
from domain.records import Split
from domain.summaries import Level
from models.backbone import language_model_folder
from models.summaries.generating import MAX_NEW_TOKENS, convert, generate
from models.summaries.prompts import prompt
from tests.summaries.support import pairs, planted
from tests.support import ROOT, SHARED

OPEN_I = SHARED / "reports" / "openi_chest.csv"
HELD_OUT_SEED, HELD_OUT_BATCHES = 2027, range(11, 18)
TIMED_REPORTS = 96
DENIAL = r"\b(no|not(?! simpl| rule| be)|without|negative|(free|clear) of|geen|niet(?! vereen| uit)|zonder)\b"
BREAK = r"\bbreak|fractu|\bfx\b|#|breuk"
HIP = {
    "neck": r"neck|hals|collum|intracaps",
    "trochanteric": r"wide upper|brede bovenste|trochant",
    "left": r"\bleft|\blink",
    "right": r"\bright|\brecht",
}
BESIDE = {
    "displaced": r"out of place|\bdisplace|verschoven|gedisloc|dislocatie",
    "arthrosis": r"arthritis|arthrosis|art(h)?rose|degenerat|\boa\b",
    "osteopenia": r"thinning|osteope|deminerali|ontkalk|kalkarm",
    "phleboliths": r"speck|phlebol|flebol|spatje",
    "calcified_arteries": r"hardening|calcification|aderverkalking|vaatkalk|vaatwand",
}
CHEST = {  # a finding's MeSH terms, and its words
    "Cardiomegaly|Cardiac Shadow/(enlarged|borderline)": (
        r"cardiomegaly|(heart|cardi)[^.]*(enlarg|larger)|enlarg[^.]*(heart|cardi)"
    ),
    "Opacity|Density|Airspace|Infiltrate|Consolidation": (
        r"opaci|densit|air ?space|infiltrat|consolidat|cloudy|filled-in"
    ),
    "Atelectasis": r"atelecta|airless",
    "Granuloma": r"granulom",
    "Cicatrix|Fibrosis": r"scar|fibro",
    "Effusion": r"effusion|pleural fluid|fluid(?! in the (lung|tissue))",
    "Nodule|Mass": r"nodul|\bmass|lump",
    "Emphysema|Obstructive": r"emphysem|copd|obstructive",
    "hyperdistention": r"hyper-?(infl|expan)|over-filling",
    "hypoinflation": r"hypo(infl|vent)|low[^.]*volume|volumes[^.]* low|less air",
    "degenerative|Spondylosis|Arthritis|Osteophyte": r"degenerat|spondylo|arthriti|osteophy|spur",
    "Scoliosis": r"scolio|curvature|sideways curve",
    "tortuous": r"tortu|unfold|winding",
    "Atherosclerosis": r"athero|hardening|(aort|vascular)[^.]*calcif|calcif[^.]*aort",
    "Fracture": r"fractur|\bbreak|broken",
    "Edema": r"edema|fluid in the (lung|tissue)",
    "Congestion": r"congest|engorge|overfull|vascular prominence",
    "Pneumonia": r"pneumonia|lung infection",
    "Pneumothorax": r"pneumothora|air around the lung",
    "Hernia": r"hernia",
    "Diaphragm/.*elevated": r"elevat|raised",
    "Catheter": r"catheter|picc|central line",
}


def asserting(text, words):
    """The sentences that have the words with no denial before them."""
    sentences = re.split(r"(?<=[.?\u201d])\s+", text.casefold())
    found = ((each, re.search(words, each)) for each in sentences if not re.search(r"\?|uitsluiting", each))
    return [each for each, match in found if match and not re.search(DENIAL, each[: match.end()])]


def hip_findings(text):
    breaks = " ".join(asserting(text, BREAK))
    found = {name for name, words in HIP.items() if re.search(words, breaks)} | (
        {"fracture"} if breaks else set()
    )
    return found | {name for name, words in BESIDE.items() if asserting(text, words)}


def planted_findings(case):
    """What is true of it; and what of that its report tells."""
    findings = case.findings
    told = (
        {"fracture", findings.fracture.value, findings.side.value} if findings.fracture.is_fracture else set()
    )
    told |= {name for name in ("displaced", "arthrosis") if getattr(findings, name)}
    incidental = {each.value for each in case.patient.incidentals}
    return told | incidental, told | {each for each in incidental if asserting(case.report, BESIDE[each])}


def quoted(sources, keep=lambda sentence: True):
    told = (each for source in sources for each in simplified(source, Wording(source.language)))
    return share([not texts for sentence, texts in told if keep(sentence)])


def grades(sources):
    scores = [composed(source, Level.LAY).reading_grade for source in sources]
    return "quartiles " + ", ".join(f"{each:.1f}" for each in quantiles(scores)) + f", n = {len(scores)}"


def hips():
    for language in Language:
        cases = [draw_case(HELD_OUT_SEED, index, language=language) for index in range(500)]
        sources = [Source.of(case.report) for case in cases]
        said = [hip_findings(composed(source, Level.LAY).text) for source in sources]
        truths = list(map(planted_findings, cases))
        print(f"Synthetic, {language}: quoted {quoted(sources)}")
        print("  added", share([bool(each - true) for each, (true, _) in zip(said, truths, strict=True)]))
        print("  missed", share([bool(told - each) for each, (_, told) in zip(said, truths, strict=True)]))
        if language is Language.ENGLISH:
            print("  reading grade:", grades(sources))
    rows = [
        row
        for batch in HELD_OUT_BATCHES
        for row in csv.DictReader(
            (ROOT / f"tests/reports/batch_{batch}.tsv").read_text("utf-8").splitlines(),
            delimiter="\t",
            quoting=csv.QUOTE_NONE,
        )
    ]
    read = [(row, Source.of(row["report"].replace("\\n", "\n"))) for row in rows]
    read = [(row, source) for row, source in read if source.reading.language in set(Language)]
    print("Written to trip the reader up: quoted", quoted(source for _, source in read))
    print("  reading grade:", grades([source for _, source in read if source.language is Language.ENGLISH]))
    added, missed = zip(
        *(against_label(row, composed(source, Level.LAY)) for row, source in read), strict=True
    )
    print("  a break added", share(added), "\n  a break neither told nor quoted", share(missed))
    ordinary = [Source.of(pair["report"]) for pair in pairs("held_out")]
    print(
        "Ordinary written reports: quoted",
        quoted(
            each
            for each in ordinary
            if not re.search("lung|heart|lobe|rib|basilar|pleural", each.reading.text, re.I)
        ),
    )


def against_label(row, summary):
    plain = asserting(" ".join(line.text for line in summary.lines if not line.quoted), BREAK)
    new = [
        each
        for each in plain
        if not re.search(r"\b(old|earlier|heal|treat|long-st|oud|eerder|genez|behandel|check|zoeken)", each)
    ]
    is_broken = row["fracture"] not in ("none", "unknown")
    is_told = bool(plain) or any(line.quoted for line in summary.lines)
    return bool(new) and row["fracture"] == "none", is_broken and not is_told


def check_itself():
    for name in ("held_out", "negations"):
        print(f"{name}.toml")
        check_on(pairs(name))


def check_on(some):
    passed, caught = [], defaultdict(list)
    for pair in some:
        source = Source.of(pair["report"])
        before = set(check(source, pair["summary"]))
        passed.append(not before)
        for kind, faulty in planted(pair):
            caught[kind].append(bool(set(check(source, faulty)) - before))
    print("Faithful summaries passed:", share(passed))
    for kind, hits in caught.items():
        print(f"Caught, {kind}: {sum(hits)}, {share(hits)}")


def chest_findings(text):
    return {terms for terms, words in CHEST.items() if asserting(text, words)}


def against_mesh(name, texts, reports, mesh):
    """Added: in neither the MeSH terms nor the findings. Missed: in both, and not in the summary."""
    added, missed = [], []
    for text, report in zip(texts, reports, strict=True):
        indexed = {terms for terms in CHEST if re.search(terms, mesh[report.id])}
        said, written = chest_findings(text), chest_findings(report.findings)
        added.append(bool(said - indexed - written))
        missed.append(bool((indexed & written) - said))
    print(f"{name}:\n  added {share(added)}\n  missed {share(missed)}")


def open_i():
    with OPEN_I.open(encoding="utf-8") as file:
        mesh = {row["uid"]: row["MeSH"] for row in csv.DictReader(file)}
    corpus = table_corpus(OPEN_I, Reader())
    return (
        corpus,
        mesh,
        [each for each in corpus.part(Split.TEST) if mesh[each.id] not in ("normal", "No Indexing")],
    )


def chest(folder):
    from models.summaries.tuning import copy_tokenizer

    summariser, (corpus, mesh, reports) = load_summariser(Path(folder).parent, Path(folder).name), open_i()
    sources = [report.findings_source for report in reports]
    print(
        "Quoted:",
        quoted(sources),
        "\n  of those with no word blanked:",
        quoted(sources, lambda each: "XXXX" not in each.text),
    )
    print("ROUGE-L, most common impression:", rouge([commonest_impression(corpus)] * len(reports), reports))
    with tempfile.TemporaryDirectory() as scratch:
        convert(base := language_model_folder(summariser.card.recipe.base), Path(scratch))
        copy_tokenizer(base, Path(scratch))
        untuned = generate(Path(scratch), [prompt(each.findings, Level.EXPERT) for each in reports])
        as_pretrained = generate(Path(scratch), [f"summarize: {each.findings}" for each in reports])
    print("ROUGE-L, untuned:", rouge(untuned, reports))
    print("  with T5's own prompt:", rouge(as_pretrained, reports))
    against_mesh("Untuned", untuned, reports, mesh)
    against_mesh("The radiologist's impression", [each.impression for each in reports], reports, mesh)
    for level in Level:
        drafts = generate(summariser.folder, [prompt(each.findings, level) for each in reports])
        shown = [
            checked(source, draft, level, "model", "") for source, draft in zip(sources, drafts, strict=True)
        ]
        if level is Level.EXPERT:
            print(
                "ROUGE-L, fine-tuned:",
                rouge(drafts, reports),
                "\n  as shown:",
                rouge([each.text for each in shown], reports),
            )
        against_mesh(f"{level}, before the check", drafts, reports, mesh)
        against_mesh(f"{level}, as shown", [each.text for each in shown], reports, mesh)
        print("  replaced", share([bool(each.faults) for each in shown]))
        against_mesh(f"{level}, composed", [composed(each, level).text for each in sources], reports, mesh)


def speed(folder):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    model, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    prompts = [prompt(each.findings, Level.LAY) for each in open_i()[2][:TIMED_REPORTS]]

    def plain_loop():
        for each in prompts:
            model.generate(
                **tokenizer(each, return_tensors="pt"), max_new_tokens=MAX_NEW_TOKENS, do_sample=False
            )

    generate(Path(folder), prompts[:1])  # the imports
    ours = seconds(lambda: generate(Path(folder), prompts))
    compare(f"{len(prompts)} lay summaries", "a generate loop", seconds(plain_loop), ours)


if __name__ == "__main__":
    {"hips": hips, "check": check_itself, "chest": chest, "speed": speed}[sys.argv[1]](*sys.argv[2:])
