"""Runs LibreOffice on a cleaned DOCX, with a profile that lasts for one conversion."""

import os
import resource
import shutil
import signal
import subprocess
from functools import cache
from pathlib import Path

from voicesig.documents.errors import (
    DamagedDocumentError,
    DocumentTooComplexError,
    DocumentTooLargeError,
)
from voicesig.documents.limits import MAX_BYTES, MIB

_CPU_SECONDS = 45
_MAX_FILE_BYTES = 256 * MIB
_PROGRAMS = ("soffice", "libreoffice", "/Applications/LibreOffice.app/Contents/MacOS/soffice")
_INSTEAD = "Save it as a PDF, and upload that."
_SETTINGS = (
    ("Common/Security/Scripting", "DisableMacrosExecution", "true"),
    ("Common/Security/Scripting", "MacroSecurityLevel", "3"),
    ("Common/Security/Scripting", "DisableActiveContent", "true"),
    ("Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"),
    ("Writer/Content/Update", "Link", "2"),  # Never.
    ("Common/Filter/PDF/Export", "ExportFormFields", "false"),
    ("Common/Filter/PDF/Export", "UseTaggedPDF", "true"),
)


def find_office() -> str | None:
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


def convert(docx: bytes, program: str, folder: Path) -> bytes:
    """Call this in a worker: LibreOffice inherits its memory limit, and is ended with it."""
    source, profile = folder / "document.docx", folder / "profile"
    source.write_bytes(docx)
    _write_profile(profile)
    command = [
        *_without_network(),
        program,
        f"-env:UserInstallation={profile.as_uri()}",
        *("--headless", "--norestore", "--nolockcheck"),
        "--infilter=MS Word 2007 XML",  # Otherwise it guesses, and other formats are not cleaned.
        *("--convert-to", "pdf:writer_pdf_Export", "--outdir", str(folder), str(source)),
    ]
    environment = {"PATH": os.environ.get("PATH", os.defpath), "LANG": "C.UTF-8"}
    ended = subprocess.run(  # noqa: S603
        command,
        stdin=subprocess.DEVNULL,
        cwd=folder,
        env=environment | {"HOME": str(folder), "TMPDIR": str(folder)},
        preexec_fn=_limit,
        check=False,
    )
    result = source.with_suffix(".pdf")
    if ended.returncode in (-signal.SIGKILL, 128 + signal.SIGKILL):
        raise DocumentTooComplexError(f"The Word document takes too long to convert. {_INSTEAD}")
    if ended.returncode or not result.exists():
        raise DamagedDocumentError(f"LibreOffice could not convert the Word document. {_INSTEAD}")
    if result.stat().st_size > MAX_BYTES:
        raise DocumentTooLargeError(
            f"As a PDF, the document is larger than {MAX_BYTES // MIB} MiB. Compress its pictures."
        )
    return result.read_bytes()


def _limit() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (_CPU_SECONDS, _CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_FSIZE, (_MAX_FILE_BYTES, _MAX_FILE_BYTES))


def _write_profile(profile: Path) -> None:
    entries = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}">'
        f'<prop oor:name="{name}" oor:op="fuse"><value>{value}</value></prop></item>'
        for path, name, value in _SETTINGS
    )
    (profile / "user").mkdir(parents=True)
    (profile / "user" / "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{entries}</oor:items>'
    )


@cache
def _without_network() -> tuple[str, ...]:
    """A command prefix that takes the network away, where the host lets a process do that."""
    if unshare := shutil.which("unshare"):
        prefix = (unshare, "--map-current-user", "--net")
        if subprocess.run([*prefix, "true"], check=False).returncode == 0:  # noqa: S603
            return prefix
    return ()
