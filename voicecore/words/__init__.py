"""Whether a recording holds the words that were asked for."""

from voicecore.words.check import WordsResult, WordTiming, check_words, load_words

__all__ = ["WordTiming", "WordsResult", "check_words", "load_words"]
