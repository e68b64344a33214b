"""The size of a pixel on a projection radiograph (PS3.3 10.7)."""

from pydicom import Dataset

from core.imaging.elements import number, numbers, text
from domain.films import Scale, Spacing

MAX_ASPECT = 10


def read_spacing(dataset: Dataset) -> Spacing:
    stated = _pair(dataset, "PixelSpacing")
    detector = _pair(dataset, "ImagerPixelSpacing") or _pair(dataset, "NominalScannedPixelSpacing")
    calibration = text(dataset, "PixelSpacingCalibrationType")
    if stated and calibration:
        return Spacing(*stated, Scale.CALIBRATED if calibration == "FIDUCIAL" else Scale.ESTIMATED)
    if stated and not detector:
        return Spacing(*stated, Scale.UNSTATED)
    if stated and stated != detector:  # 10.7.1.1: corrected, in a way that the file does not name
        return Spacing(*stated, Scale.ESTIMATED)
    if detector:
        magnification = number(dataset, "EstimatedRadiographicMagnificationFactor") or 1
        if magnification > 1:
            return Spacing(detector[0] / magnification, detector[1] / magnification, Scale.ESTIMATED)
        return Spacing(*detector, Scale.DETECTOR)
    down, across = _pair(dataset, "PixelAspectRatio") or (1, 1)
    return Spacing(down / across, 1.0)


def _pair(dataset: Dataset, keyword: str) -> tuple[float, float] | None:
    match numbers(dataset, keyword):
        case [down, across] if 0 < max(down, across) < MAX_ASPECT * min(down, across):
            return down, across
    return None
