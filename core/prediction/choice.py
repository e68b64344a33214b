"""Which model a case gets."""

from functools import cache, partial
from pathlib import Path

from core.prediction.catalogue import DEMO, STARTER, Model, load_model, model_names
from core.workspace import DATABASE, MODELS, Workspace, open_workspace
from db import Setting
from domain.errors import CoxaError

ACTIVE_MODEL = "active model"


class ModelChoice:
    """The named model; else the demo's for synthetic films, and the workspace's active one for real films."""

    def __init__(self, workspace_folder: Path, named: str | None = None) -> None:
        self._load = cache(partial(load_model, workspace_folder / MODELS))
        self.named = self._load(named) if named else None
        # Predicting on loose files needs no workspace, and should not leave one behind.
        exists = (workspace_folder / DATABASE).exists()
        self._active = active_model(open_workspace(workspace_folder)) if exists else STARTER

    def candidates(self) -> list[Model]:
        return [self.for_case(synthetic=synthetic) for synthetic in (False, True)]

    def for_case(self, *, synthetic: bool) -> Model:
        return self.named or self._load(DEMO if synthetic else self._active)


def active_model(workspace: Workspace) -> str:
    with workspace.read() as session:
        setting = session.get(Setting, ACTIVE_MODEL)
        return setting.value if setting else STARTER


def activate_model(workspace: Workspace, name: str) -> None:
    if name not in model_names(workspace.models):
        raise CoxaError(
            f"There is no model '{name}' in {workspace.models}; train one, or copy its folder there."
        )
    if load_model(workspace.models, name).card.synthetic:
        raise CoxaError(f"The model '{name}' was trained on synthetic films, so it cannot serve real ones.")
    with workspace.write() as session:
        session.merge(Setting(name=ACTIVE_MODEL, value=name))
