"""Which model, and which report generator, a case gets."""

from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path

from sqlalchemy import select

from core.database import has_database
from core.prediction.catalogue import DEMO, STARTER, Model, load_model, model_names
from core.reports.writer import WRITER
from core.workspace import MODELS, Workspace, open_workspace
from core.writing.generator import DEMO_WRITER, Generator, generator_names, load_generator
from db import Case, Setting
from domain.errors import CoxaError

ACTIVE_MODEL, ACTIVE_GENERATOR = "active model", "active generator"


class ModelChoice:
    """The named model; else the demo's for synthetic films, and the workspace's active one for real films.

    A named generator brings its own classifier. What is not named is loaded only when it is asked for.
    """

    def __init__(
        self, workspace_folder: Path, named: str | None = None, generator: str | None = None
    ) -> None:
        self._trained = trained = workspace_folder / MODELS
        self._load = cache(partial(load_model, trained))
        self._active, self._active_generator = STARTER, WRITER
        # Predicting on loose files needs no workspace, and should not leave one behind.
        if has_database(workspace_folder):
            workspace = open_workspace(workspace_folder)
            self._active, self._active_generator = active_model(workspace), active_generator(workspace)
        self._is_structured = generator == WRITER
        self.named_generator = (
            load_generator(trained, generator) if generator and generator != WRITER else None
        )
        if self.named_generator:
            self.named: Model | None = classifier_for(trained, self.named_generator, named)
        else:
            self.named = self._load(named) if named else None

    def for_case(self, *, synthetic: bool) -> Model:
        return self.named or self._load(DEMO if synthetic else self._active)

    def generators_for(self, models: Iterable[Model]) -> list[Generator]:
        if self.named_generator or self._is_structured:
            return list(filter(None, [self.named_generator]))
        names = {DEMO_WRITER if model.card.synthetic else self._active_generator for model in models}
        return [load_generator(self._trained, name) for name in sorted(names - {WRITER})]


def classifier_for(trained: Path, generator: Generator, named: str | None = None) -> Model:
    card = generator.card
    model = load_model(trained, named or card.classifier)
    if model.version != card.classifier_version:
        raise CoxaError(
            f"The generator '{generator.name}' goes with version {card.classifier_version} of the model "
            f"'{card.classifier}'; train one for '{model.name}' as it is now."
        )
    return model


def active_model(workspace: Workspace) -> str:
    return _setting(workspace, ACTIVE_MODEL) or STARTER


def usual_model(workspace: Workspace) -> str:
    """The one that the cases get: the demo's, if all of them are synthetic."""
    with workspace.read() as session:
        is_demo = session.scalars(select(Case.synthetic).distinct()).all() == [True]
    return DEMO if is_demo else active_model(workspace)


def active_generator(workspace: Workspace) -> str:
    """The structured writer stands in for one whose folder is gone; each report names its writer."""
    name = _setting(workspace, ACTIVE_GENERATOR)
    return name if name and name in generator_names(workspace.models) else WRITER


def activate(workspace: Workspace, name: str) -> None:
    """A model; or a generator, with its model; or the structured writer."""
    settings, trained = {ACTIVE_MODEL: name}, workspace.models
    if name == WRITER:
        settings = {ACTIVE_GENERATOR: name}
    elif name in generator_names(trained):
        settings = {
            ACTIVE_GENERATOR: name,
            ACTIVE_MODEL: classifier_for(trained, load_generator(trained, name)).name,
        }
    if model := settings.get(ACTIVE_MODEL):
        if model not in model_names(trained):
            raise CoxaError(f"There is no model '{model}' in {trained}; train one, or copy its folder there.")
        if load_model(trained, model).card.synthetic:
            raise CoxaError(
                f"The model '{model}' was trained on synthetic films, so it cannot serve real ones."
            )
    with workspace.write() as session:
        for setting, value in settings.items():
            session.merge(Setting(name=setting, value=value))


def _setting(workspace: Workspace, name: str) -> str | None:
    with workspace.read() as session:
        setting = session.get(Setting, name)
        return setting.value if setting else None
