import json
import stat
import struct
import tracemalloc
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import SaysoError
from tests.voicesig.verification.making import one_page, unzipped, zipped
from voicesig.verification import wording
from voicesig.verification.bundle import read_bundle


@pytest.fixture(scope="module")
def files(signed):
    return unzipped(signed.bundle())


def by_finder(files):
    inside = {f"My contract/{name}": content for name, content in reversed(files.items())}
    forks = {f"__MACOSX/My contract/._{name}": b"\0\5\26\7" for name in files}
    return zipped({"My contract/": b"", "My contract/.DS_Store": b"x", **inside, **forks})


def by_powershell(files):
    inside = {"bündel\\" + name.replace("/", "\\"): content for name, content in files.items()}
    return zipped(inside | {"bündel\\Thumbs.db": b"x"}, zipfile.ZIP_STORED)


def by_tar(files):
    return zipped({"./": b"", **{f"./{name}": content for name, content in files.items()}})


@pytest.mark.parametrize("pack", [by_finder, by_powershell, by_tar])
def test_a_bundle_packed_again_by_a_file_manager_gives_the_same_report(signed, files, pack):
    assert signed.verify(pack(files)) == signed.verify()


def test_later_additions_are_passed_over_and_named(signed, files):
    index = json.dumps(json.loads(files["bundle.json"]) | {"log": {}})
    report = signed.verify(zipped(files | {"bundle.json": index, "amended\x1b[2J.pdf": b"x"}))
    assert report.status == "valid"
    assert report.notices == [
        "Nothing vouches for these other files in the ZIP: “amended�[2J.pdf”."
    ]


def link():
    entry = zipfile.ZipInfo("contract.pdf")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        *(
            (name, "two files")
            for name in ("signed.pdf", "Signed.PDF", "./signed.pdf", "signed.pdf.")
        ),
        *((name, "points outside") for name in ("../x", "a\\..\\..\\x", "/x", "C:x", link())),
    ],
)
def test_a_zip_that_could_unpack_to_something_else_is_invalid(signed, files, name, cause):
    report = signed.verify(zipped([(name, b"%PDF- another"), *files.items()]))
    assert (report.status, cause in report.reasons[0]) == ("invalid", True)


def patched(archive, offset, form, value):
    """Change a field of the last entry in the ZIP's directory."""
    data = bytearray(archive)
    struct.pack_into(form, data, archive.rindex(b"PK\x01\x02") + offset, value)
    return bytes(data)


def with_last(files, name, content):
    return zipped({key: value for key, value in files.items() if key != name} | {name: content})


def with_index(files, **changes):
    return with_last(files, "bundle.json", json.dumps(json.loads(files["bundle.json"]) | changes))


UNREADABLE = {
    "empty": (lambda _: b"", "is empty"),
    "text": (lambda _: b"Dear Sir", "neither a PDF nor a bundle"),
    "a false PDF": (lambda _: b"%PDF-1.7\n" + bytes(100), "not a PDF that can be read"),
    "unsigned": (lambda _: one_page("Draft"), "no signatures"),
    "cut short": (lambda f: zipped(f)[:-200], "damaged or cut short"),
    "another ZIP": (lambda _: zipped({"word/document.xml": "x"}), "not a Sayso bundle"),
    "two bundles": (lambda f: zipped(f | {"old/bundle.json": "{}"}), "several bundles"),
    "newer": (lambda f: with_index(f, version=2, voice_signatures=1), "format 2"),
    "no version": (lambda f: with_index(f, version="1"), "is damaged"),
    "listed twice": (lambda f: with_index(f, voice_signatures=["a", "a"]), "twice"),
    "deep JSON": (lambda f: with_last(f, "bundle.json", "[" * 100_000), "is damaged"),
    "many files": (lambda f: zipped(f | {f"{n}": "" for n in range(2_001)}), "more than 2,000"),
    "huge in all": (lambda f: patched(zipped(f), 24, "<I", 2**32 - 2), "unpacks to more"),
    "huge part": (lambda f: with_last(f, "voice/1/verdict.jws", bytes(2**21)), "larger than"),
    "false size": (
        lambda f: patched(with_last(f, "signed.pdf", bytes(2**24)), 24, "<I", 100),
        "damaged",
    ),
    "bzip2": (lambda f: zipped(f, zipfile.ZIP_BZIP2), "unusual compression"),
    "password": (lambda f: patched(with_index(f), 8, "<H", 1), "has a password"),
}


@pytest.mark.parametrize("fault", UNREADABLE)
def test_what_cannot_be_read_is_indeterminate_with_its_cause(signed, files, fault):
    make, cause = UNREADABLE[fault]
    report = signed.verify(make(files))
    assert report.status == "indeterminate"
    assert cause in " ".join(wording.reasons(report))


def test_a_bomb_that_lies_about_its_size_is_never_unpacked(files):
    bomb = patched(with_last(files, "signed.pdf", bytes(2**27)), 24, "<I", 100)
    tracemalloc.start()
    try:
        with pytest.raises(SaysoError):
            read_bundle(bomb)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < 2**22


@settings(max_examples=300)
@given(place=st.integers(-900, 100), noise=st.binary(min_size=1, max_size=4))
def test_no_damage_to_a_zips_structure_gives_anything_but_a_refusal(place, noise):
    index = '{"version": 1, "voice_signatures": ["a"]}'
    names = ["signed.pdf", "voice/1/verdict.jws", *(f"certificates/{n}.crl" for n in range(5))]
    data = bytearray(zipped({"bundle.json": index} | dict.fromkeys(names, "x" * 40)))
    start = place % len(data)
    data[start : start + len(noise)] = noise
    with suppress(SaysoError):
        read_bundle(bytes(data))
