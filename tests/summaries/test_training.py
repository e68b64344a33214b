import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from sqlalchemy import select
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, GPT2Config, GPT2LMHeadModel

from core.access.accounts import add_user
from core.documents import to_text
from core.intake.deleting import delete_case
from core.jobs import SummariseRequest, TrainSummariesRequest
from core.summaries import approval, targets
from core.summaries.corpus import digest_of, gather_corpus
from core.summaries.summariser import load_summariser
from core.summaries.teachers import Teacher, choose_teacher, is_loopback
from core.summaries.teaching import gather_targets, tally
from core.summaries.training import train_summariser
from core.worker import model_jobs
from db import Case, Patient, Text
from domain.errors import CoxaError
from domain.people import NotAllowedError, Role
from domain.progress import silent
from domain.records import Split
from domain.summaries import COMPOSER, Level, SummaryRecipe, TargetState, Teaching
from models.backbone import language_model_folder
from models.summaries.generating import convert, generate
from models.summaries.prompts import Pair
from models.summaries.tuning import copy_tokenizer, fine_tune
from models.training.loop import Run
from tests.in_process import run_json
from tests.summaries.support import dictated, import_reports, tiny_t5, tiny_tokenizer
from tests.support import PASSWORD, table


@pytest.fixture
def corpus(workspace, source):
    import_reports(workspace, source, dictated(40))
    return gather_corpus(workspace, SummaryRecipe())


@pytest.fixture
def researcher(workspace):
    return add_user(workspace, "researcher", PASSWORD, Role.RESEARCHER)


@pytest.fixture
def teachers_server():
    """An OpenAI-compatible server on this machine, which answers as it is told to."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.asked.append((self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
            self.send_response(server.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(json.dumps(server.answer).encode())

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.status = [], 200
        server.answer = {"choices": [{"message": {"content": "There is no break."}}]}
        server.teaching = Teaching(f"http://127.0.0.1:{server.server_port}/v1", "llama")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_workspace_keeps_its_split_and_a_table_is_split_by_findings(workspace, source, corpus):
    with workspace.read() as session:
        stored = dict(session.execute(select(Case.code, Patient.split).join(Patient)).all())
    assert all(stored[report.id] is report.split for report in corpus.reports)
    rows = [
        [f"{n}{twin}", findings, "Done."]
        for n in range(60)
        for twin, findings in enumerate((f"Nodule {n}.", f"NODULE  {n}"))
    ]
    outside = gather_corpus(
        workspace, SummaryRecipe(), table(source / "t.csv", ["id", "findings", "impression"], *rows)
    )
    assert sorted(report.digest for report in outside.reports) == sorted(
        digest_of(f"nodule {n}") for n in range(60)
    )
    assert {report.split for report in outside.reports} == set(Split)


def test_only_asking_the_teacher_deals_nobody_a_part(workspace, source):
    import_reports(workspace, source, dictated(40))
    (asked,) = run_json("train", "summaries", "--targets-only", "-w", workspace.folder)
    request = TrainSummariesRequest(
        name="ours", recipe=SummaryRecipe(), teaching=Teaching(), targets_only=True
    )
    model_jobs.train_summaries(workspace, request, silent)
    with workspace.read() as session:
        assert set(session.scalars(select(Patient.split))) == {None}

    def write(reports):
        raise AssertionError("Training needs the very targets that were asked for.")

    teacher = Teacher(COMPOSER, write)
    assert (
        tally(gather_targets(workspace, gather_corpus(workspace, SummaryRecipe()), teacher, silent)) == asked
    )


def test_too_few_reports_are_refused_with_the_reason(workspace, source):
    import_reports(workspace, source, ["No fracture."])
    with pytest.raises(CoxaError, match=r"has 0 reports.*without findings or a conclusion 1"):
        gather_corpus(workspace, SummaryRecipe())


def test_a_server_is_asked_once_and_never_about_a_test_report(workspace, corpus, teachers_server):
    teacher = choose_teacher(teachers_server.teaching)
    for _ in range(2):
        written = gather_targets(workspace, corpus, teacher, silent)
    assert len(teachers_server.asked) == len(written) == len(corpus.reports) - len(corpus.part(Split.TEST))
    assert {(path, body["model"]) for path, body in teachers_server.asked} == {
        ("/v1/chat/completions", "llama")
    }
    for report, target in written:
        is_broken = any(f.is_abnormal and f.term.is_a("fracture") for f in report.findings_source.facts)
        assert target.state is TargetState.FAILED or not is_broken
    assert tally(written).keys() == {"unreviewed", "failed"}


@pytest.mark.parametrize(
    ("status", "answer", "message"), [(307, {}, "status 307"), (200, [], "does not answer as")]
)
def test_a_server_that_redirects_or_talks_nonsense(
    workspace, corpus, teachers_server, status, answer, message
):
    teachers_server.status, teachers_server.answer = status, answer
    with pytest.raises(CoxaError, match=message):
        gather_targets(workspace, corpus, choose_teacher(teachers_server.teaching), silent)
    assert len(teachers_server.asked) == 1


def test_only_this_machine_may_teach_unasked():
    """Choosing a teacher opens no connection."""
    assert all(map(is_loopback, ("localhost", "127.0.0.1", "::1")))
    assert not any(map(is_loopback, ("localhost.invalid", "127.0.0.1.invalid", "")))
    remote = Teaching("https://teacher.invalid/v1", "llama")
    with pytest.raises(CoxaError, match="would receive patients' reports"):
        choose_teacher(remote)
    assert choose_teacher(replace(remote, allow_remote=True)).name == "llama"


def test_a_chat_model_teaches(workspace, corpus, tmp_path):
    size = tiny_tokenizer(tmp_path / "chat", ["hip"], chat_template="{{ messages[0]['content'] }}")
    model = GPT2LMHeadModel(
        GPT2Config(vocab_size=size, n_embd=8, n_layer=1, n_head=1, eos_token_id=3, bos_token_id=3)
    )
    model.generation_config.suppress_tokens = [0, 1, 2]
    model.save_pretrained(tmp_path / "chat")
    written = gather_targets(workspace, corpus, choose_teacher(Teaching(str(tmp_path / "chat"))), silent)
    assert {target.body for _, target in written} == {"hip"}


def test_a_persons_word_outlasts_the_teachers(workspace, source, corpus, researcher, clinician):
    rows = [[report.id, "Your left knee has gout."] for report in corpus.reports]
    teacher = choose_teacher(Teaching(str(table(source / "lay.csv", ["case", "summary"], *rows))))
    count = len(gather_targets(workspace, corpus, teacher, silent))
    for decision in ("Your left knee has gout.", "Better.", None):
        target = targets.next_target(workspace, researcher, TargetState.FAILED)
        assert target.faults
        assert target.findings == next(each.findings for each in corpus.reports if each.id == target.case)
        targets.decide(workspace, researcher, target.id, decision)
    again = gather_targets(workspace, corpus, teacher, silent)
    assert tally(again) == {"failed": count - 3, "kept": 1, "edited": 1, "dropped": 1}
    assert targets.next_target(workspace, researcher, TargetState.EDITED).summary == "Better."
    with pytest.raises(NotAllowedError):
        targets.decide(workspace, clinician, target.id, None)
    with pytest.raises(CoxaError, match="usable target"):
        train_summariser(
            workspace,
            workspace.models / "a",
            corpus,
            teacher,
            SummaryRecipe(str(tiny_t5(source / "t5", ["a"]))),
        )


def test_a_target_holds_no_name_and_no_deleted_case(workspace, corpus, researcher):
    gone = corpus.part(Split.TRAIN)[0]
    delete_case(workspace, gone.id)
    teacher = Teacher("letters", lambda reports: ("Mrs Canary, your hip is broken." for _ in reports))
    gathered = dict(gather_targets(workspace, corpus, teacher, silent))
    assert gathered
    assert gone not in gathered
    targets.decide(workspace, researcher, next(iter(gathered.values())).id, "Mrs Canary broke her hip.")
    with workspace.read() as session:
        assert not session.scalars(select(Text.body).where(Text.body.contains("Canary"))).all()


def test_one_model_learns_to_answer_each_prompt_in_its_own_way(tmp_path):
    lessons = [
        Pair("doctor left", "left fracture"),
        Pair("patient left", "left break"),
        Pair("patient right", "right break"),
    ]
    base, tuned = tiny_t5(tmp_path / "t5", " ".join(map(" ".join, lessons)).split()), tmp_path / "tuned"
    run = Run(lessons * 160, lessons, 2, 0, tmp_path / "run.safetensors")
    fine_tune(base, run, tuned, stage="", progress=silent, on_epoch=lambda epoch: None)
    convert(tuned, tuned)
    assert generate(tuned, [each.prompt for each in lessons * 2]) == [each.summary for each in lessons * 2]


def test_the_quick_runtime_writes_what_the_real_t5_does(tmp_path):
    convert(base := language_model_folder("google/flan-t5-small"), tmp_path)
    copy_tokenizer(base, tmp_path)
    asked = ["translate English to German: Good morning.", "Is a hip a joint? Answer yes or no."]
    tokenizer, model = AutoTokenizer.from_pretrained(base), AutoModelForSeq2SeqLM.from_pretrained(base)
    theirs = model.generate(**tokenizer(asked, padding=True, return_tensors="pt"), max_new_tokens=20)
    assert generate(tmp_path, asked) == tokenizer.batch_decode(theirs, skip_special_tokens=True)


def test_training_resumes_and_its_poor_summaries_are_replaced(workspace, source, corpus, clinician):
    recipe = SummaryRecipe(str(tiny_t5(source / "t5", " ".join(dictated(40)).split())), 1, 1, sizes=2)
    request = TrainSummariesRequest(name="", recipe=recipe, teaching=Teaching())

    def interrupt(stage, done, total):
        if stage.startswith("Step two"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        model_jobs.train_summaries(workspace, request, interrupt)
    stages = set()
    assert model_jobs.train_summaries(workspace, request, lambda stage, *_: stages.add(stage)) == {
        "summary": "Trained summariser-1."
    }
    assert not any(stage.startswith("Step one") for stage in stages)
    assert not any((workspace.cache / "runs").iterdir())
    summariser = load_summariser(workspace.models, "summariser-1")
    assert len(summariser.card.loss_by_size) == 2
    listed = run_json("model", "list", "-w", workspace.folder)[-1]
    assert (listed["kind"], listed["version"]) == ("summariser", summariser.card.version)
    assert all(name in to_text(summariser.results()) for name in ("Untuned", "Most common impression"))

    for model, faulty in (("summariser-1", True), (None, False)):
        model_jobs.summarise(workspace, SummariseRequest(model=model), silent)
        shown = approval.open_summary(workspace, clinician, corpus.reports[0].id, Level.LAY)
        assert (shown.summary.writer, bool(shown.stored.faults)) == ("composer", faulty)
