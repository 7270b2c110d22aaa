"""Reads a date that is written in words, as an LMS writes it in the downloader's language.

A date is read only if every part of it is understood: one year, one day, one month's name or its
abbreviation, and joining words. Anything else is an unknown time, which the instructor is told of.
"""

import re
import unicodedata
from datetime import date

# English, French, Spanish, Portuguese, Italian, German, Dutch, Scandinavian and Turkish, without
# accents. A name that starts another, as `juni` starts `junio`, needs no entry.
_MONTH_NAMES = {
    1: "january janvier enero janeiro gennaio janner januari ocak",
    2: "february fevrier febrero fevereiro febbraio februari feber subat",
    3: "march mars marzo marco maerz mrz maart mrt marts",
    4: "april avril abril aprile nisan",
    5: "mayo maio maggio mei maj mayis",
    6: "june juin junio junho giugno haziran",
    7: "july juillet julio julho luglio temmuz",
    8: "august aout agosto augustus augusti agustos",
    9: "september septembre septiembre setiembre setembro settembre eylul",
    10: "october octobre octubre outubro ottobre oktober ekim",
    11: "november novembre noviembre novembro kasim",
    12: "december decembre diciembre dezembro dicembre dezember desember aralik",
}
_MIN_ABBREVIATION = 3
_JOINING_WORDS = {
    "of", "the", "st", "nd", "rd", "th", "at", "le", "er", "a", "de", "del", "las", "as", "o",
    "alle", "ore", "um", "om", "den", "kl",
}  # fmt: skip
_EAST_ASIAN = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]")


def parse_written_date(text: str) -> date | None:
    """Returns the date that `text` names, or None unless it plainly names one."""
    if found := _EAST_ASIAN.fullmatch(text.strip()):
        return _date(int(found[1]), int(found[2]), int(found[3]))
    text = _without_accents(text)
    numbers = re.findall(r"\d+", text)
    words = [word for word in re.findall(r"[^\W\d_]+", text) if word not in _JOINING_WORDS]
    if len(numbers) != 2 or len(words) != 1:
        return None
    day, year = sorted(numbers, key=len)
    month = _month(words[0])
    if month is None or len(year) != 4 or len(day) > 2:
        return None
    return _date(int(year), month, int(day))


def _month(word: str) -> int | None:
    """Returns the one month whose name starts with `word`. `jui` could be two, and gives None."""
    months = [
        month
        for month, names in _MONTH_NAMES.items()
        if any(name.startswith(word) for name in names.split())
    ]
    if len(word) < _MIN_ABBREVIATION or len(months) != 1:
        return None
    return months[0]


def _without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).lower().replace("\u0131", "i")
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
