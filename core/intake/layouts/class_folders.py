"""Sets with a folder for each class, such as fractured/ beside normal/."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from core.intake.layouts.annotation import Annotation, classes_among, labelled
from core.intake.sources import Source


def annotate(sources: Sequence[Source]) -> dict[Source, Annotation]:
    """A film takes the class of the nearest such folder above it."""
    folders = {source.path.parent for source in sources}
    children: dict[Path, set[str]] = defaultdict(set)
    for folder in folders.union(*(folder.parents for folder in folders)):
        children[folder.parent].add(folder.name)
    class_of = {
        parent / name: fracture
        for parent, names in children.items()
        if len(set((classes := classes_among(names)).values())) > 1
        for name, fracture in classes.items()
    }
    return {
        source: labelled(source, class_of[nearest])
        for source in (sources if class_of else ())
        if (nearest := next((folder for folder in source.path.parents if folder in class_of), None))
    }
