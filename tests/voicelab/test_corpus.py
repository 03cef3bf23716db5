import pytest

from tests.voicelab.hummers import hum, record
from voicelab.corpus import Clip, Role, open_corpus, read_corpus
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
    "enrollment": PLAIN.replace("enrol", "Enrollment"),
    "old mac": PLAIN.replace("\n", "\r"),
    "other names": PLAIN.replace("path\tspeaker", "File name\tspeaker_id"),
    "case of paths": PLAIN.replace("ann/2.wav", "ANN/2.WAV"),
    "joined files": PLAIN + PLAIN,
    "remarks": PLAIN.replace("\nann/2", "\n# Tuesday\nann/2") + "Total: 2 clips\n",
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
        (PLAIN.replace("Yes", "Sí").encode("cp1252"), "save it as UTF-8"),
        (b"PK\x03\x04", "is a workbook"),
        (PLAIN.replace("text", "Path").encode(), "more than one column called path"),
        (f"{PLAIN}./ann/1.wav\tbob\ttest".encode(), "line 4: .* but line 2 gives it to ann"),
        (b"text,path,speaker\nYes, sir,ann/1.wav,ann", "line 2: there are more cells"),
        (PLAIN.replace("2.wav", "2" * 300).encode(), "line 3: there is no file"),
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


@pytest.mark.parametrize("name", ["clips.txt", "Clips.CSV"])
def test_excels_unicode_text_is_found_and_keeps_its_spelling(folder, name):
    (folder / name).write_text(PLAIN.replace("\tann", "\tZoë").replace("/", "\\"), "utf-16")
    assert [(clip.speaker, clip.listed) for clip in read_corpus(folder)] == [
        ("Zoë", "ann\\1.wav"),
        ("Zoë", "ann\\2.wav"),
    ]


@pytest.mark.parametrize(("cell", "text"), [("Yes, sir", "Yes, sir"), ('"Yes\nsir"', "Yes\nsir")])
def test_a_transcript_may_hold_commas_and_line_breaks(folder, cell, text):
    (folder / "clips.csv").write_text(PLAIN.replace("\t", ",").replace("Hello", cell))
    assert [clip.text for clip in read_corpus(folder)] == [text, "Yes"]


def test_two_lone_quotes_do_not_swallow_the_row_between_them(folder):
    (folder / "clips.tsv").write_text(PLAIN.replace("Hello", '"Hello').replace("Yes", 'Yes"'))
    assert len(read_corpus(folder)) == 2


def test_testing_on_an_enrolment_clip_is_pointed_out(folder):
    (folder / "clips.tsv").write_text(PLAIN.replace("2.wav", "1.wav"))
    assert open_corpus(folder).notes == ("Testing on 1 enrolment clip flatters these figures.",)


def test_only_columns_that_describe_speakers_become_groups(tmp_path):
    rows = ["a1,ann,test,F,ann@x,8", "a2,ann,test,,ann@x,9", "b,bob,test,m,bob@x,8"]
    rows += ["c,cyd,test,f,cyd@x,8"]
    for row in rows:
        (tmp_path / row.split(",")[0]).touch()
    (tmp_path / "clips.csv").write_text("\n".join(["path,speaker,role,Sex,email,level", *rows]))
    corpus = open_corpus(tmp_path)
    assert corpus.groups == {"ann": {"sex": "F"}, "bob": {"sex": "m"}, "cyd": {"sex": "F"}}
    assert corpus.notes[0].startswith("These columns were ignored: email, level.")


def roles_in(folder, seconds_by_name):
    for name, seconds in seconds_by_name.items():
        record(folder / name, hum(400, seconds))
    corpus = open_corpus(folder)
    return {clip.listed: clip.role.value for clip in corpus.clips}, " ".join(corpus.notes)


def test_in_plain_folders_speakers_enrol_on_their_first_clips_that_are_long_enough(tmp_path):
    clips = {"ann/1.wav": 1, "ann/2.wav": 11, "ann/9.WAV": 11, "ann/10.wav": 11, "bob/1.wav": 30}
    clutter = dict.fromkeys(["ann/._2.wav", "ann/notes.txt", "noise/rain.wav", "stray.wav"], 1)
    (tmp_path / "ann").mkdir()
    (tmp_path / "ann/again").symlink_to(tmp_path)
    roles, notes = roles_in(tmp_path, clips | clutter)
    assert roles == dict(zip(clips, ["test", "enrol", "enrol", "test", "test"], strict=True))
    assert "flatters the figures" in notes
    assert "only impostors: bob." in notes
    assert "1 recording in no speaker's folder" in notes


def test_sessions_keep_enrolment_and_tests_apart(tmp_path):
    clips = {"ann/mon/1.wav": 21, "ann/mon/2.wav": 3, "ann/tue/1.wav": 3, "ann/wed/1.wav": 3}
    roles, notes = roles_in(tmp_path, clips)
    assert list(roles.values()) == ["enrol", "unused", "test", "test"]
    assert "the tests are from other sessions" in notes
    rows = [f"{name};ann;{name.split('/')[1]}" for name in clips]
    (tmp_path / "clips.csv").write_text("\n".join(["path;speaker;session", *rows]))
    assert roles_in(tmp_path, {})[0] == roles


def test_folders_named_after_roles_are_obeyed(tmp_path):
    clips = {"enroll/ann/1.wav": 1, "test/ann/1.wav": 1, "bob/Enrol/1.wav": 1, "bob/2.wav": 1}
    roles, _ = roles_in(tmp_path, clips)
    assert roles == dict(zip(clips, ["enrol", "test", "enrol", "test"], strict=True))
    assert {clip.speaker for clip in read_corpus(tmp_path)} == {"ann", "bob"}


def test_a_folder_of_corpora_is_not_taken_for_a_folder_of_speakers(folder):
    (folder / "ann/clips.tsv").touch()
    with pytest.raises(BadCorpusError, match="Name one corpus"):
        open_corpus(folder)
