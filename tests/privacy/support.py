"""Films with text in them, and the switch that spares other tests the OCR."""

import cv2
import numpy as np
from sqlalchemy import select

from core.film_store import load_film
from db import Case, StoredFilm

INK = 3500
NAME, MARKER = np.s_[25:65, 10:290], np.s_[250:300, 320:380]


def take_films_as_screened(workspace):
    """In every process that imports into this workspace, until `screen_for_real`."""
    with workspace.write() as session:
        session.connection().exec_driver_sql(
            "CREATE TRIGGER as_screened AFTER INSERT ON films BEGIN "
            "INSERT OR IGNORE INTO screenings (digest, masks, passed, reviewed) VALUES (NEW.digest, "
            "'[]', 1, 0); END"
        )


def screen_for_real(workspace):
    """As after an upgrade, no film counts as screened."""
    with workspace.write() as session:
        session.connection().exec_driver_sql("DROP TRIGGER IF EXISTS as_screened")
        session.connection().exec_driver_sql("DELETE FROM screenings")


def lettered(name="CANARY Anna", seed=0):
    """A soft, limb-like shadow with a name at NAME and an L at MARKER."""
    across = np.exp(-(np.linspace(-3, 3, 400) ** 2))
    values = 300 + 1500 * np.tile(across, (320, 1)) + np.random.default_rng(seed).normal(0, 12, (320, 400))
    ink = np.zeros(values.shape, np.uint8)
    cv2.putText(ink, name, (20, 55), cv2.FONT_HERSHEY_SIMPLEX, 0.9, 255, 2)
    cv2.putText(ink, "L", (335, 290), cv2.FONT_HERSHEY_SIMPLEX, 1.2, 255, 3)
    return np.where(ink > 127, INK, values).astype(np.uint16)


def has_ink(values):
    """Stored values are counted from the film's darkest."""
    return bool(values.max() > INK - 700)


def stored_films(workspace):
    with workspace.read() as session:
        return session.scalars(select(StoredFilm).order_by(StoredFilm.id)).all()


def stored_values(workspace, position=0):
    return load_film(workspace, stored_films(workspace)[position]).values


def codes(workspace):
    with workspace.read() as session:
        return session.scalars(select(Case.code).order_by(Case.id)).all()
