"""Pack the installed Turnhall as a wheel, so that a project can take it to another machine."""

import base64
import csv
import hashlib
import io
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

_PACKAGE = Path(__file__).parents[1]
# The other files of the dist-info folder describe one installation, so they are left out.
_METADATA = "METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE"


def write_wheel(folder: Path) -> Path:
    installed = distribution("turnhall")
    stem = f"turnhall-{installed.version}"
    files = {
        file.relative_to(_PACKAGE.parent).as_posix(): file.read_bytes()
        for file in sorted(_PACKAGE.rglob("*"))
        if file.is_file() and "__pycache__" not in file.relative_to(_PACKAGE).parts
    }
    for name in _METADATA:
        if text := installed.read_text(name):
            files[f"{stem}.dist-info/{name}"] = text.encode()
    record = f"{stem}.dist-info/RECORD"
    files[record] = _record(files, record)

    folder.mkdir(exist_ok=True)
    wheel = folder / f"{stem}-py3-none-any.whl"
    with ZipFile(wheel, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return wheel


def _record(files: dict[str, bytes], own_name: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text)
    for name, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
        rows.writerow((name, f"sha256={digest.decode()}", len(data)))
    rows.writerow((own_name, "", ""))
    return text.getvalue().encode()
