"""Puts a wheel and a plain archive of its program into dist/, and rewrites dist/SHA256SUMS.

packaging/build runs this as `collect.py TARGET WHEEL`. It is in Python because Linux, macOS and Git Bash have no zip
or checksum command in common.
"""

import hashlib
import io
import shutil
import sys
import tarfile
import time
import zipfile
from pathlib import Path

DIST = Path("dist")
DOCUMENTS = ["README.md", "LICENSE-APACHE", "LICENSE-MIT"]


def write_zip(folder: str, files: dict[str, bytes]) -> None:
    with zipfile.ZipFile(DIST / f"{folder}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"{folder}/{name}", content)


def write_tar(folder: str, files: dict[str, bytes]) -> None:
    with tarfile.open(DIST / f"{folder}.tar.gz", "w:gz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"{folder}/{name}")
            entry.size = len(content)
            entry.mode = 0o644 if name in DOCUMENTS else 0o755
            entry.mtime = int(time.time())
            archive.addfile(entry, io.BytesIO(content))


def write_checksums() -> None:
    """Covers the files of earlier runs too, so that the targets can be built one at a time."""
    paths = sorted(path for path in DIST.iterdir() if path.name.endswith((".whl", ".tar.gz", ".zip", ".vsix")))
    lines = [f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in paths]
    # Writing bytes keeps out Windows line endings, which some checksum tools take as part of the name.
    (DIST / "SHA256SUMS").write_bytes("".join(lines).encode())


def collect(target: str, wheel: Path) -> None:
    package, version = wheel.name.split("-")[:2]
    program, write_archive = ("grader.exe", write_zip) if "windows" in target else ("grader", write_tar)
    # The program comes out of the wheel, so both ways of installing give the same bytes.
    with zipfile.ZipFile(wheel) as contents:
        files = {program: contents.read(f"{package}-{version}.data/scripts/{program}")}
    files.update((name, Path(name).read_bytes()) for name in DOCUMENTS)
    write_archive(f"grader-{version}-{target}", files)
    shutil.copyfile(wheel, DIST / wheel.name)
    write_checksums()


if __name__ == "__main__":
    collect(sys.argv[1], Path(sys.argv[2]))
