"""Nothing in a text goes unseen: what cannot be drawn as itself is drawn as its code point."""

import regex

from voicesig.typesetting.errors import TextTooLongError

MAX_CHARACTERS = 1000  # Of a text that must fit a fixed space, such as a name or a title.

_JOINING_SCRIPTS = "Arab Beng Deva Gujr Guru Khmr Knda Mlym Mymr Orya Sinh Taml Telu".split()  # noqa: SIM905
_JOINING = "".join(rf"\p{{scx={script}}}" for script in _JOINING_SCRIPTS)
_PICTURE = r"\p{Extended_Pictographic}"
# Invisible characters that are part of ordinary spelling, and only where they are.
_SPELLING = "|".join(
    [
        rf"(?<=[{_JOINING}])[\u200c\u200d]",
        rf"(?<={_PICTURE}[\ufe0f\p{{Emoji_Modifier}}]?)\u200d(?={_PICTURE})",
        rf"(?<={_PICTURE})[\ufe0e\ufe0f]",
        r"(?<=[0-9#*])\ufe0f(?=\u20e3)",  # Keycaps.
        r"(?<=\U0001f3f4)[\U000e0061-\U000e007a]{5}\U000e007f",  # Flags such as Scotland's.
        r"(?<=\p{Han})\p{Variation_Selector}",
    ]
)
# Controls, bidi overrides, fillers, and accents piled high enough to cover other text.
_DISGUISE = r"[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]|(?<=\p{Mn}{4})\p{Mn}"
_UNSEEN = regex.compile(f"(?P<spelling>{_SPELLING})|{_DISGUISE}")
_SPACES = regex.compile(r"[\p{Zs}\t]+")


def code_point(character: str) -> str:
    return f"[U+{ord(character):04X}]"


def made_visible(text: str) -> str:
    """Spell out hidden characters, and turn each run of spaces into one, as a browser does."""
    spaced = _SPACES.sub(" ", text).strip(" ")
    return str(_UNSEEN.sub(lambda found: found["spelling"] or code_point(found[0]), spaced))


def require_short(**texts: str) -> None:
    for what, text in texts.items():
        if len(text) > MAX_CHARACTERS:
            raise TextTooLongError(f"The {what} is longer than {MAX_CHARACTERS} characters.")
