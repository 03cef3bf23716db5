"""A corpus is a folder of recordings: listed in its clips.tsv, or in a folder for each speaker."""

from voicelab.corpus.clips import Clip, Corpus, Role, clip_digest
from voicelab.corpus.folders import audio_files
from voicelab.corpus.opening import open_corpus, read_corpus

__all__ = ["Clip", "Corpus", "Role", "audio_files", "clip_digest", "open_corpus", "read_corpus"]
