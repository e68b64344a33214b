import numpy as np

from core.intake import run_import
from core.prediction.training import train_classifier
from tests.prediction.support import marked_film, tiny_recipe
from tests.support import table


def with_a_scanner_model(workspace, source, tmp_path, count=400):
    """Scanner A leaves a mark on its films, and takes most fractures, which leave none. Returns the model."""
    random, rows = np.random.default_rng(0), []
    for number in range(count):
        broken = random.random() < 0.5
        on_a = random.random() < (0.75 if broken else 0.25)
        marked_film(source / f"{number}.png", number, "neck" if on_a else "none")
        history = "Indication: fell at home." if number % 3 else "Indication: pain, no fall."
        rows.append(
            [
                f"{number}.png",
                number,
                int(broken),
                "AB"[not on_a],
                int(broken),
                f"{history}\n\nFindings: see the films.",
            ]
        )
    header = ["file", "patient_id", "fracture", "scanner", "operated", "report"]
    run_import(workspace, [source], table(source / "t.csv", header, *rows[: count // 2]))
    model = train_classifier(workspace, workspace.models / "ours", tiny_recipe(tmp_path))
    run_import(workspace, [], table(source / "t.csv", header, *rows[count // 2 :]))
    return model
