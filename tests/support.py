"""Builders for the files that tests need, and ways to run the real command."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pydicom import Dataset, FileMetaDataset, uid

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared" / "data"
PASSWORD = "a long test password"
BANDS = (0, 1000, 3000, 4095)


def program(*names):
    """A missing program fails under CI, where a skip would hide that nothing was checked."""
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"{names[0]} is not installed")
    return found


def bands(levels=BANDS, dtype=np.uint16):
    return np.tile(np.repeat(np.array(levels, dtype), 32), (128, 1))


def noise(seed, shape=(96, 80), levels=4096):
    return np.random.default_rng(seed).integers(0, levels, shape).astype(np.uint16)


def dataset(pixels=None, **elements):
    pixels = bands() if pixels is None else pixels
    built = Dataset()
    built.file_meta = FileMetaDataset()
    built.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    built.SOPClassUID, built.Modality = uid.ComputedRadiographyImageStorage, "CR"
    built.StudyInstanceUID = uid.generate_uid()
    colour = "RGB" if pixels.ndim == 3 else "MONOCHROME2"
    built.set_pixel_data(pixels, colour, elements.pop("BitsStored", 8 if pixels.itemsize == 1 else 12))
    for keyword, value in elements.items():
        setattr(built, keyword, value)
    return built


def save(path, built):
    path.parent.mkdir(parents=True, exist_ok=True)
    built.save_as(path, enforce_file_format=True)
    return path


def dicom(path, pixels=None, **elements):
    return save(path, dataset(pixels, **elements))


def png(path, seed):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(noise(seed, levels=256).astype(np.uint8)).save(path)
    return path


def table(path, *rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def lookup_table(first, bits, entries):
    item = Dataset()
    item.add_new("LUTDescriptor", "SS" if first < 0 else "US", [len(entries) % 65536, first, bits])
    item.add_new("LUTData", "OW", np.asarray(entries, "<u2").tobytes())
    return [item]


def command(*arguments):
    return [sys.executable, str(ROOT / "launch.py"), *map(str, arguments)]


def coxa(*arguments, succeeds=True, **options):
    result = subprocess.run(command(*arguments), capture_output=True, text=True, timeout=600, **options)
    assert (result.returncode == 0) == succeeds, result.stderr
    assert "Traceback" not in result.stderr
    return result


def coxa_json(*arguments):
    return [json.loads(line) for line in coxa(*arguments, "--json").stdout.splitlines()]


def stored_bytes(workspace):
    return b"".join(
        path.name.encode() + path.read_bytes() for path in workspace.folder.rglob("*") if path.is_file()
    )
