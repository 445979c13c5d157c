"""The value of a number, whether it is written in digits or in words."""

import re
from decimal import Decimal

from quoth.checking.spelling import any_of

_COUNTING = {
    "en": "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen",
    "de": "- eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
    "fr": "zéro - deux trois quatre cinq six sept huit neuf dix onze douze",
    "es": "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce",
}
_TENS = {
    "en": "twenty thirty forty fifty sixty seventy eighty ninety",
    "de": "zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig",
    "fr": "vingt trente quarante cinquante soixante",
    "es": "veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa",
}
_ORDINALS = (
    "- first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
ORDINALS = {word: value for value, word in enumerate(_ORDINALS.split()) if value}
_SCALES = {
    12: "dozen",
    10**2: "hundred hundert 百",
    10**3: "thousand tausend mille 千",
    10**4: "万 萬",
    10**5: "lakh",
    10**6: "million millionen mio millions millones millón milioni milhões млн 百万 百萬",
    10**7: "crore 千万 千萬",
    10**8: "亿 億",
    10**9: "billion bn milliarde milliarden mrd milliard milliards miliardi млрд 十亿",
    10**12: "trillion billionen 万亿",
}
SCALES = {word: value for value, words in _SCALES.items() for word in words.split()}

_HAN_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")}
_HAN_DIGITS |= {"〇": 0, "两": 2, "兩": 2}
_HAN_STEPS = {"十": 10, "百": 100, "千": 1000}
_HAN_GROUPS = {"亿": 10**8, "億": 10**8, "万": 10**4, "萬": 10**4}
_DIGIT = f"[{''.join(_HAN_DIGITS)}]"
HAN_NUMBER = rf"(?:{_DIGIT}|十)(?:{_DIGIT}|[十百千万萬亿億]){{0,20}}(?:点{_DIGIT}{{1,9}}[万亿]?)?"

DIGITS = r"\d{1,3}(?:[ ']\d{3}(?!\d))+(?:[.,]\d+)?|\d{1,40}(?:[.,]\d{1,40}){0,9}|\.\d{1,40}"
_DECIMAL_COMMA = {"bg", "ca", "cs", "da", "de", "el", "es", "fi", "fr", "hr", "hu", "id", "it"}
_DECIMAL_COMMA |= {"nl", "no", "pl", "pt", "ro", "ru", "sk", "sv", "tr", "uk", "vi"}


def number_words(language: str) -> dict[str, int]:
    language = language if language in _COUNTING else "en"
    small = {word: value for value, word in enumerate(_COUNTING[language].split()) if word != "-"}
    return small | {word: 10 * at for at, word in enumerate(_TENS[language].split(), start=2)}


def spelled_pattern(language: str) -> str:
    """Match a number in words, such as "a hundred and twenty-five"."""
    word = f"(?:{any_of(*number_words(language))})"
    scale = "(?:dozen|hundred|thousand|million|billion|trillion)"
    more = (
        rf"[ -]{scale}(?:(?: and)? {word})?|(?<=ty)[ -](?:{any_of(*_COUNTING['en'].split()[1:10])})"
    )
    return rf"\b(?:{word}|a(?= {scale}))(?:{more}){{0,9}}\b"


def read_spelled(text: str, language: str) -> Decimal:
    words = number_words(language) | {"a": 1}
    total = group = 0
    for word in re.findall(r"\w+", text.lower()):
        scale = SCALES.get(word, 1)
        group = (group + words.get(word, 0)) * scale
        if scale >= 1000:
            total, group = total + group, 0
    return Decimal(total + group)


def read_digits(text: str, language: str) -> Decimal | None:
    """Return None for what is not one number, such as 3.7.17 or 1,2,3."""
    point, comma = ",." if language in _DECIMAL_COMMA else ".,"
    text = re.sub("[ ']", "", text)
    # The language decides only what could be read both ways, such as 1,000.
    for group, decimal in ((comma, point), (point, comma)):
        grouped = rf"[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}"
        if re.fullmatch(rf"(?:{grouped}|\d*)(?:[{decimal}]\d+)?", text):
            return Decimal(text.replace(group, "").replace(decimal, "."))
    return None


def read_han(text: str) -> Decimal:
    for mark, size in _HAN_GROUPS.items():
        if mark in text:
            many, _, rest = text.partition(mark)
            return (read_han(many) or 1) * size + _remainder(rest, size)
    whole, point, decimals = text.partition("点")
    if point:
        return read_han(whole) + read_han(decimals).scaleb(-len(decimals))
    for mark, size in reversed(_HAN_STEPS.items()):
        if mark in text:
            many, _, rest = text.partition(mark)
            return (read_han(many) or 1) * size + _remainder(rest, size)
    return Decimal("".join(str(_HAN_DIGITS[digit]) for digit in text) or 0)


def _remainder(text: str, size: int) -> Decimal:
    """A lone digit counts the next place down: 三万五 is 35,000."""
    return read_han(text) * (size // 10 if text in _HAN_DIGITS else 1)
