"""Training, testing and auditing. Each imports its own work, as PyTorch and scikit-learn are slow to load."""

from dataclasses import replace

from core import jobs
from core.model_folders import new_folder
from core.worker.reporter import Reporter, Result
from core.workspace import Workspace
from domain.progress import Progress
from domain.wording import counted


def train(workspace: Workspace, request: jobs.TrainRequest, progress: Reporter) -> Result:
    from core.prediction.training import train_classifier

    folder = new_folder(workspace.models, request.name, "classifier")
    model = train_classifier(workspace, folder, request.recipe, progress, progress.add_epoch)
    tested = f"{'synthetic ' * model.card.synthetic}test cases"
    return {"summary": f"Trained {model.name}. AUC on the {tested}: {model.card.figures['AUC']}."}


def train_reports(workspace: Workspace, request: jobs.TrainGeneratorRequest, progress: Reporter) -> Result:
    from core.report_training.planning import classifier_to_follow
    from core.report_training.training import train_generator

    folder = new_folder(workspace.models, request.name, "generator")
    model = classifier_to_follow(workspace, request.recipe)
    generator = train_generator(workspace, folder, model, request.recipe, progress, progress.add_epoch)
    jobs.enqueue(workspace, jobs.EvaluateRequest(model=generator.name))
    return {"summary": f"Trained {generator.name}."}


def evaluate(workspace: Workspace, request: jobs.EvaluateRequest, progress: Progress) -> Result:
    from core.prediction.catalogue import load_model
    from core.prediction.evaluations import keep_scores, outside_workspace
    from core.prediction.scoring import score_model
    from core.report_training.testing import try_generator
    from core.writing.generator import is_generator, load_generator

    outside = outside_workspace(workspace, request.test_set) if request.test_set else None
    if is_generator(workspace.models, request.model):
        generator = load_generator(workspace.models, request.model)
        written = try_generator(workspace, generator, outside=outside, progress=progress)
        return {"summary": f"Tested {generator.name} on {counted(len(written.cases), 'case')}."}
    scores = score_model(
        workspace, load_model(workspace.models, request.model), outside=outside, progress=progress
    )
    keep_scores(workspace, scores)
    return {"summary": f"Tested {scores.model} on {counted(len(scores.cases), 'case')}."}


def audit(
    workspace: Workspace, request: jobs.AuditRequest | jobs.AuditTableRequest, progress: Progress
) -> Result:
    from core.audit.running import audit_model, audit_upload

    if isinstance(request, jobs.AuditRequest):
        done = audit_model(workspace, request.model, request.settings, progress)
    else:
        done = audit_upload(workspace, request.table, request.columns, request.settings, progress)
    return {"summary": f"Audited {done.result.name}: {done.result.verdict}."}


def train_check(workspace: Workspace, request: jobs.TrainCheckRequest, progress: Progress) -> Result:
    from core.checking import training

    return {"summary": training.outcome(training.train_check(workspace, request, progress))}


def train_summaries(workspace: Workspace, request: jobs.TrainSummariesRequest, progress: Progress) -> Result:
    from core.summaries.corpus import gather_corpus
    from core.summaries.teachers import choose_teacher
    from core.summaries.teaching import describe_targets, gather_targets

    teaching = replace(request.teaching, teacher=str(request.table)) if request.table else request.teaching
    teacher = choose_teacher(teaching)
    corpus = gather_corpus(workspace, request.recipe, to_train=not request.targets_only)
    if request.targets_only:
        return {"summary": describe_targets(gather_targets(workspace, corpus, teacher, progress))}

    from core.summaries.training import train_summariser

    folder = new_folder(workspace.models, request.name, "summariser")
    summariser = train_summariser(workspace, folder, corpus, teacher, request.recipe, progress)
    return {"summary": f"Trained {summariser.name}."}


def summarise(workspace: Workspace, request: jobs.SummariseRequest, progress: Progress) -> Result:
    from core.summaries.stored import summarise_cases
    from core.summaries.summariser import load_summariser

    summariser = load_summariser(workspace.models, request.model) if request.model else None
    return {"summary": str(summarise_cases(workspace, summariser, progress))}
