"""Training a check: from labels to a saved model with its results."""

from datetime import date

from core.checking.check import Card, Check, load_check, save_check
from core.checking.comparing import compare, refit
from core.checking.material import gather
from core.checking.results import results
from core.checking.score import Score
from core.checking.study_labels import labels_of
from core.checking.table_labels import labels_in
from core.checking.use import is_in_use, rivals, start_using, stop_using
from core.jobs import TrainCheckRequest
from core.model_folders import new_name
from core.reading.site import radlex_file, site_reader
from core.stats.forecasts import call_figures, main_figures
from core.workspace import Workspace
from domain.errors import CoxaError
from domain.progress import Progress, silent


def train_check(workspace: Workspace, request: TrainCheckRequest, progress: Progress = silent) -> Check:
    """It goes into use if it learnt from real reports and beats chance, unless its score has one in use."""
    settings, name = request.settings, new_name(workspace.models, request.name, "check")
    score = Score(settings.score, settings.terms)
    if request.table and not request.study:
        labelled = labels_in(request.table, settings, request.encoding)
    elif request.study and not request.table:
        labelled = labels_of(workspace, request.study, settings)
    else:
        raise CoxaError("Give either a table of labels or a labelling study.")
    reader = site_reader(workspace.folder, with_radlex=labelled.reports is not None)
    material = gather(labelled, settings, reader, request.features, request.folds, request.encoding, progress)
    comparison = compare(material, settings, progress)
    fitted = refit(material, comparison.members, settings.seed)
    reads_reports = all(member.source in material.from_text for member in fitted)
    nested = material.labels, comparison.choice.outer, material.patients
    card = Card(
        score=score,
        chosen=str(comparison.choice.final),
        members=tuple(fitted),
        figures=main_figures(*nested) | call_figures(*nested),
        reports=len(material.labels),
        called_for=int(material.labels.sum()),
        reads_reports=reads_reports,
        concepts=material.concepts,
        languages=material.languages,
        radlex=reads_reports and radlex_file(workspace.folder) is not None,
        keep_mention=settings.keep_mention,
        synthetic=material.synthetic,
        trained_on=date.today(),
    )
    document = results(name, score.name, material, comparison)
    progress("Saving", 0, 1)  # the last chance to cancel
    save_check(workspace.models / name, card, list(fitted.values()), document)
    check = load_check(workspace.models, name)
    stop_using(workspace.models, name)  # a removed check may have had this name
    if reads_reports and card.beats_chance and not card.synthetic and not rivals(workspace.models, check):
        start_using(workspace.models, name)
    return check


def outcome(check: Check) -> str:
    figures = (
        f"Trained {check.name}. AUC{' on synthetic reports' * check.card.synthetic}: "
        f"{check.card.figures['AUC']}."
    )
    return " ".join(
        [figures, "It is now in use." if is_in_use(check) else "It is not in use.", *check.card.limits()]
    )
