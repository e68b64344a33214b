from dataclasses import replace
from typing import Any

from core.model_folders import new_name
from core.summaries.corpus import gather_corpus
from core.summaries.requests import SummariseRequest, TrainSummariesRequest
from core.summaries.stored import summarise_cases
from core.summaries.summariser import load_summariser
from core.summaries.teachers import choose_teacher
from core.summaries.teaching import describe_targets, gather_targets
from core.workspace import Workspace
from domain.progress import Progress


def train(workspace: Workspace, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    request = TrainSummariesRequest(**arguments)
    teaching = replace(request.teaching, teacher=str(request.table)) if request.table else request.teaching
    teacher, corpus = choose_teacher(teaching), gather_corpus(workspace, request.recipe)
    if request.targets_only:
        return {"summary": describe_targets(gather_targets(workspace, corpus, teacher, progress))}
    from core.summaries.training import train_summariser  # imports PyTorch

    folder = workspace.models / new_name(workspace.models, request.name or None, "summariser")
    return {
        "summary": "Trained "
        f"{train_summariser(workspace, folder, corpus, teacher, request.recipe, progress).name}."
    }


def summarise(workspace: Workspace, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    name = SummariseRequest(**arguments).model
    summariser = load_summariser(workspace.models, name) if name else None
    return {"summary": str(summarise_cases(workspace, summariser, progress))}
