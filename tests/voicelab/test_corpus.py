import pytest

from voicelab.corpus import Clip, Role, read_corpus
from voicelab.errors import BadCorpusError

PLAIN = "path\tspeaker\trole\ttext\nann/1.wav\tann\tenrol\tHello\nann/2.wav\tann\ttest\tYes\n"
SAVED = {
    "plain": PLAIN,
    "commas": PLAIN.replace("\t", ", "),
    "semicolons": PLAIN.replace("\t", ";"),
    "windows": "\ufeff" + PLAIN.replace("\n", "\r\n").replace("/", "\\"),
    "letter case": PLAIN.replace("path", "Path").replace("ann\ttest", "ANN\tTest"),
    "blank rows": PLAIN.replace("\n", "\n\n\t\t\t\n"),
    "title": "Our clips, March; by speaker\n\n" + PLAIN,
    "quotes": '"' + PLAIN.replace("\t", '","').replace("\n", '"\n"').removesuffix('"'),
    "lone quote": PLAIN.replace("Hello", '"Hello'),
    "enroll": PLAIN.replace("enrol", "enroll"),
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "ann").mkdir()
    (tmp_path / "ann/1.wav").touch()
    (tmp_path / "ann/2.wav").touch()
    return tmp_path


@pytest.mark.parametrize("name", SAVED)
def test_the_listing_is_read_however_it_was_saved(folder, name):
    (folder / "clips.tsv").write_bytes(SAVED[name].encode())
    assert read_corpus(folder) == [
        Clip(path=folder / "ann/1.wav", speaker="ann", role=Role.ENROL, text="Hello"),
        Clip(path=folder / "ann/2.wav", speaker="ann", role=Role.TEST, text="Yes"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "needs a header"),
        (PLAIN.replace("speaker", "who").encode(), "needs a header"),
        (PLAIN.encode("utf-16"), "save it as UTF-8"),
        (PLAIN.replace("test", "probe").encode(), "line 3: the role 'probe'"),
        (PLAIN.replace("2.wav", "3.wav").encode(), "line 3: there is no file"),
        (PLAIN.replace("\tann\tenrol", "\t\tenrol").encode(), "line 2: the speaker is missing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_listing_is_refused_with_its_cause(folder, content, cause):
    (folder / "clips.tsv").write_bytes(content)
    with pytest.raises(BadCorpusError, match=cause):
        read_corpus(folder)
