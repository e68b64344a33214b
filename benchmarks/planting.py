"""Burning made-up names into films, as consoles and viewers do."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from core.imaging import Film

FONTS = Path("/usr/share/fonts/truetype")  # Debian's fonts-dejavu and fonts-liberation
FACES = (
    *(f"DejaVu{face}" for face in ("Sans", "Sans-Bold", "SansMono", "SansCondensed", "Serif")),
    *(f"Liberation{face}-Regular" for face in ("Sans", "Serif", "Mono", "SansNarrow")),
    "LiberationSans-Bold",
    "LiberationSans-Italic",
)
GIVEN = (
    "Anna Pieter Maria John Fatima Jürgen Els Mohammed Ingrid Wei Margaret Kees Aisha Thomas Zoë Henk Ursula "
    "Luis Priya Bill Femke Dieter Olga Ahmed Ruth Joost Helga Ian Yuki Willem Irene Karl Noor Hugh Lotte Emil"
)
FAMILY = (
    "Jansen,Smith,Müller,de Vries,O'Brien,van den Berg,Schmidt,Nguyen,Bakker,Williams,El Amrani,Kowalski,"
    "Visser,Hoffmann,Patel,García,Smit,Taylor,Yilmaz,Meijer,Wright,Schäfer,Mulder,Okafor,Bos,Evans,Fischer,"
    "Dijkstra-Kok,Chen,Hill,Becker,Rossi,Vos,Campbell,Lindqvist,Wu,Hendriks,Zimmermann,MacLeod,Ali"
)
TEST_GIVEN = (
    "Agnes Bram Clara David Eva Frits Gerda Hassan Iris Jacob Lena Mehmet Nina Otto Paula Ravi "
    "Sofie Tom Uwe Wim"
)
TEST_FAMILY = (
    "Peeters,Brown,Köhler,de Wit,O'Neill,van Leeuwen,Wagner,Tran,Dekker,Thompson,Haddad,Nowak,Kuipers,Singh,"
    "Fernández,Holt,Lee,Brouwer-Post,Öztürk,McKay"
)
FORMS = ("{family}, {given}", "{given} {family}", "{family}^{given}", "{initial}. {family}")
HEIGHTS = (0.005, 0.04)  # of a capital, as a share of the film's longer side
MIN_HEIGHT = 7  # pixels
CONTRASTS = (0.15, 1.0)  # against the mean grey beneath, as a share of the window
TURNED_SHARE = 0.1
EDGE = 0.08


@dataclass(frozen=True)
class Planted:
    film: Film
    ink: NDArray[np.bool_]
    height: float
    contrast: float


def made_up_name(random: np.random.Generator, *, for_test: bool) -> str:
    given = random.choice((TEST_GIVEN if for_test else GIVEN).split())
    family = random.choice((TEST_FAMILY if for_test else FAMILY).split(","))
    name = str(random.choice(FORMS)).format(given=given, family=family, initial=given[0])
    return name.upper() if random.random() < 0.6 else name


def plant(
    film: Film, name: str, random: np.random.Generator, heights: tuple[float, float] = HEIGHTS
) -> Planted:
    """Half of the time along an edge, and otherwise anywhere, also across bone and metal."""
    shape = np.array(film.values.shape)
    height = max(MIN_HEIGHT, shape.max() * _between(random, heights))
    alpha = _lettering(name, random.choice(FACES), height)
    if random.random() < TURNED_SHARE:
        alpha = np.rot90(alpha, random.choice([1, 3]))
    if (alpha.shape > shape).any():
        return plant(film, name, random, heights)
    place = random.random(2)
    if random.random() < 0.5:
        place[random.integers(2)] = random.uniform(-EDGE, EDGE) % 1
    top, left = (place * (shape - alpha.shape)).astype(int)
    spot = np.s_[top : top + alpha.shape[0], left : left + alpha.shape[1]]

    low, span = film.window.low, film.window.high - film.window.low
    beneath = np.clip((film.values[spot].mean() - low) / span, 0, 1)
    contrast = min(_between(random, CONTRASTS), max(beneath, 1 - beneath))
    grey = beneath + contrast if contrast <= 1 - beneath else beneath - contrast
    values, ink = film.values.copy(), np.zeros(film.values.shape, bool)
    values[spot] = np.rint((1 - alpha) * values[spot] + alpha * max(0, low + grey * span))
    ink[spot] = alpha > 0.25
    return Planted(replace(film, values=values), ink, height / shape.max(), contrast)


def _between(random: np.random.Generator, bounds: tuple[float, float]) -> float:
    return float(np.exp(random.uniform(*np.log(bounds))))


def _lettering(name: str, face: str, height: float) -> NDArray[np.float64]:
    font = ImageFont.truetype(_font_file(face), 100)
    font = font.font_variant(size=round(100 * height / -font.getbbox("H", anchor="ls")[1]))
    left, top, right, bottom = font.getbbox(name)
    picture = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(picture).text((-left, -top), name, 255, font)
    return np.asarray(picture) / 255


@cache
def _font_file(face: str) -> Path:
    return next(FONTS.rglob(f"{face}.ttf"))
