"""Each limit is met by a file that would take far more memory than the command is allowed."""

import resource
import struct
import zipfile
import zlib

import imagecodecs
import pytest
from pydicom import encaps, uid

from core.intake import run_import
from core.intake.sources import archives
from tests.intake.support import summary
from tests.support import coxa, dataset, dicom, noise, png, save, table

MEMORY_CAP = 700 * 10**6
SIDE, MEGABYTE = 60_000, 10**6


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))


def deflated_zeros(megabytes):
    """One block, repeated: deflating it all would take seconds."""
    deflater = zlib.compressobj(wbits=-15)
    return (deflater.compress(bytes(MEGABYTE)) + deflater.flush(zlib.Z_FULL_FLUSH)) * megabytes + b"\x03\x00"


def archive_of_zeros(path, megabytes):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("IM1", deflated_zeros(megabytes))
        member = archive.getinfo("IM1")  # the directory is written from this
        member.compress_type, member.file_size = zipfile.ZIP_DEFLATED, megabytes * MEGABYTE


def with_stream(path, syntax, stream):
    built = dataset(noise(1))
    built.file_meta.TransferSyntaxUID, built.PixelData = syntax, encaps.encapsulate([bytes(stream)])
    save(path, built)


def test_files_past_a_limit_are_refused_under_a_memory_cap(workspace, source, monkeypatch):
    with dicom(source / "large.dcm").open("ab") as file:
        file.truncate(2000 * MEGABYTE)
    dicom(source / "pixels.dcm", Rows=SIDE, Columns=SIDE)
    dicom(source / "frames.dcm", Rows=4000, Columns=4000, NumberOfFrames=40)
    archive_of_zeros(source / "expands.zip", 3000)

    picture = bytearray(png(source / "pixels.png", 1).read_bytes())
    struct.pack_into(">2I", picture, 16, SIDE, SIDE)
    struct.pack_into(">I", picture, 29, zlib.crc32(picture[12:29]))
    (source / "pixels.png").write_bytes(picture)

    built = dataset()
    built.file_meta.TransferSyntaxUID = uid.DeflatedExplicitVRLittleEndian
    start = save(source / "deflated.dcm", built).read_bytes()
    (source / "deflated.dcm").write_bytes(
        start[: 144 + int.from_bytes(start[140:144], "little")] + deflated_zeros(3000)
    )

    stream = bytearray(imagecodecs.jpeg8_encode(noise(1), lossless=True, bitspersample=12))
    struct.pack_into(">2H", stream, stream.index(b"\xff\xc3") + 5, SIDE, SIDE)
    with_stream(source / "stream.dcm", uid.JPEGLosslessSV1, stream)
    png(source / "sound.png", 1)

    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # its buffers grow with the machine
    said = coxa("import", source, "--screen-later", "-w", workspace.folder, preexec_fn=capped).stderr
    assert sorted(line.removeprefix(f"{source}/") for line in said.splitlines() if line.startswith("/")) == [
        "deflated.dcm: it is larger than the limit of 500 MB.",
        "expands.zip: it unpacks to over 200 times its size, which is the limit.",
        "frames.dcm: it has 40 frames of 4000 x 4000 pixels, and the limit is 100 million.",
        "large.dcm: it is larger than the limit of 500 MB.",
        "pixels.dcm: it has 60000 x 60000 pixels, and the limit is 100 million.",
        "pixels.png: it has 60000 x 60000 pixels, and the limit is 100 million.",
        "stream.dcm: the file is damaged: its header or pixel data cannot be decoded.",
    ]
    assert summary(workspace) == [("", 1)]


def test_a_cell_past_the_limit_is_refused_under_a_memory_cap(workspace, source, monkeypatch):
    rows = table(source / "t.csv", ["id", "report"], ["1", "fracture " * 2 * MEGABYTE])
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    said = coxa("import", "--table", rows, "-w", workspace.folder, succeeds=False, preexec_fn=capped).stderr
    assert "line 2: a cell is longer than 1,000,000 characters" in said


def test_inner_archives_count_towards_the_expansion(workspace, source):
    archive_of_zeros(source / "inner", 400)
    with zipfile.ZipFile(source / "outer.zip", "w", zipfile.ZIP_DEFLATED) as outer:
        for number in range(3):
            outer.write(source / "inner", f"{number}.zip")
    (problem,) = run_import(workspace, [source / "outer.zip"]).problems
    assert str(problem).endswith("outer.zip: it unpacks to over 200 times its size, which is the limit.")


@pytest.mark.parametrize(("members", "problems"), [(3, 0), (4, 1)])
def test_an_archives_members_are_counted_before_they_are_listed(
    workspace, source, monkeypatch, members, problems
):
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 1)
    monkeypatch.setattr(archives, "MAX_MEMBERS", 3)
    with zipfile.ZipFile(source / "a.zip", "w") as archive:
        for number in range(members):
            archive.writestr(f"{number}.txt", "")
    causes = [problem.cause for problem in run_import(workspace, [source]).problems]
    assert causes == ["it holds 4 files, and the limit is 3"] * problems
