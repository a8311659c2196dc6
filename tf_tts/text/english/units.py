"""The names of units of measure."""

import re

from tf_tts.text.english.words import word_set, word_table

_PREFIXES = word_table(
    "p: pico, n: nano, μ: micro, u: micro, m: milli, c: centi, d: deci, k: kilo, M: mega, G: giga, T: tera"
)
# Each unit with the prefixes that people give it.
_METRIC = {
    "m": ("meter", "nμumck"), "g": ("gram", "nμumk"), "l": ("liter", "μmcd"), "L": ("liter", "μumcd"),
    "s": ("second", "nμm"), "Hz": ("hertz", "kMGT"), "W": ("watt", "mkMGT"), "Wh": ("watt hour", "kMGT"),
    "V": ("volt", "μmk"), "A": ("amp", "μm"), "Ah": ("amp hour", "m"), "J": ("joule", "kMG"), "N": ("newton", "k"),
    "Pa": ("pascal", "kMG"), "Ω": ("ohm", "kM"), "mol": ("mole", "μm"), "eV": ("electron volt", "kMGT"),
    "Sv": ("sievert", "μm"), "cal": ("calorie", "k"), "bps": ("bit per second", "kMG"),
}  # fmt: skip
_UNITS = {
    prefix + symbol: _PREFIXES.get(prefix, "") + name
    for symbol, (name, prefixes) in _METRIC.items()
    for prefix in ("", *prefixes)
} | word_table(
    "in: inch, ft: foot, yd: yard, mi: mile, nmi: nautical mile, ha: hectare, ac: acre, oz: ounce, lb: pound, "
    "t: ton, st: stone, mcg: microgram, gm: gram, tsp: teaspoon, tbsp: tablespoon, tbs: tablespoon, pt: point, "
    "qt: quart, gal: gallon, bbl: barrel, doz: dozen, sec: second, min: minute, h: hour, hr: hour, wk: week, "
    "mo: month, yr: year, mph: mile per hour, kph: kilometer per hour, kmh: kilometer per hour, kn: knot, kt: knot, "
    "mpg: mile per gallon, rpm: revolution per minute, bpm: beat per minute, fps: frame per second, "
    "wpm: word per minute, psi: pound per square inch, dpi: dot per inch, ppm: part per million, "
    "ppb: part per billion, hp: horsepower, dB: decibel, atm: atmosphere, mbar: millibar, hPa: hectopascal, "
    "mmHg: millimeter of mercury, px: pixel, MP: megapixel, lm: lumen, ly: light year, AU: astronomical unit, "
    "cc: cubic centimeter, ct: carat, Nm: newton meter, N·m: newton meter, N⋅m: newton meter, bu: bushel, "
    "c: cup, μF: microfarad, pF: picofarad, nF: nanofarad, "
    "IU: international unit, KB: kilobyte, MB: megabyte, GB: gigabyte, TB: terabyte, PB: petabyte, Kb: kilobit, "
    "Mb: megabit, Gb: gigabit, KiB: kibibyte, MiB: mebibyte, GiB: gibibyte, TiB: tebibyte, Mbit: megabit, "
    "Gbit: gigabit, K: kelvin, deg: degree, rad: radian, °: degree, °C: degree Celsius, °F: degree Fahrenheit, "
    "°K: kelvin, C: degree Celsius, F: degree Fahrenheit, %: percent, pct: percent, ‰: per mille, "
    "sqft: square foot, sqm: square meter, pc: piece, pkg: package, ft-lb: foot pound, lb-ft: pound foot, "
    "kDa: kilodalton, BTU: B T U, mEq: milliequivalent"
)
# People are careless of case, so a longer symbol is also known in any. Of "MB" and "Mb", the first listed wins.
_ANY_CASE = {
    symbol.lower(): name
    for symbol, name in reversed(_UNITS.items())
    if len(symbol) > 2 or symbol.lower() in "kg km cm ml hz kw kb mb gb tb lb oz ft db hp °c °f".split()
}
_TAKE_S = word_set("lb oz kg gm mg km cm ml sec min hr wk mo yr yd tsp tbsp gal qt pt pc pkg kt cal ft-lb bbl")
_IRREGULAR = word_table("foot: feet, inch: inches, stone: stone, dozen: dozen, horsepower: horsepower, kelvin: kelvin")
_SHAPES = {"sq": "square", "cu": "cubic", "fl": "fluid", "²": "square", "2": "square", "³": "cubic", "3": "cubic"}
# What a price or a measure may be "per", besides a unit.
_PERIODS = word_table("d: day, ea: each, pp: person")

_SYMBOL = r"[A-Za-zμΩ]{1,8}(?:\^?[23]|[²³])?"
PER = rf"(?: ?/ ?{_SYMBOL}|[ ·][a-z]{{1,3}}⁻[¹²³]){{0,2}}"
UNIT = rf"(?:ft-lbs?|lb-ft|N[·⋅]m|(?:sq|cu|fl)\.? ?{_SYMBOL}|[°º](?: ?[CFK]\b|[cf]\b)?|[%‰]|{_SYMBOL}){PER}"


def _plural(name: str) -> str:
    """Of "mile per hour" and "degree Celsius", the first word is counted."""
    counted, rest = re.split(r"(?= per | of | [A-Z]|$)", name, maxsplit=1)
    *head, last = counted.split(" ")
    unchanged = last.endswith(("hertz", "percent", "mille"))
    return " ".join([*head, last if unchanged else _IRREGULAR.get(last, f"{last}s")]) + rest


def _name(written: str) -> str | None:
    parts = re.fullmatch(r"(?:(sq|cu|fl)(?:\. ?| |(?=oz)))?(.+?)(?:\^?([23²³]))?", written)
    assert parts
    symbol = parts[2].replace("º", "°").replace("° ", "°")
    singular = symbol.lower().removesuffix("s")
    name = (
        _UNITS.get(symbol)
        or _ANY_CASE.get(symbol.lower())
        or (_UNITS[singular] if singular in _TAKE_S and symbol.endswith(("s", "S")) else None)
    )
    shape = _SHAPES.get(parts[1] or parts[3])
    if name and shape:
        is_length = name.endswith(("meter", "inch", "foot", "yard", "mile", "ounce"))
        raised = f"{name} squared" if (name, shape) == ("second", "square") else None
        return f"{shape} {name}" if is_length else raised
    return name


def _with_slashes(written: str) -> str:
    """From "m s⁻²" to "m/s²"."""
    return re.sub(r"[ ·]([a-z]{1,3})⁻¹?", r"/\1", written)


def per(written: str) -> str:
    """The words for a match of `PER`."""
    divisors = [divisor.strip() for divisor in _with_slashes(written).split("/")[1:]]
    names = (_name(divisor) or _PERIODS.get(divisor, divisor) for divisor in divisors)
    return " ".join(name if name == "each" else f"per {name}" for name in names).rstrip("23^²³")


def unit(written: str, *, plural: bool) -> str | None:
    """The words for a match of `UNIT`, if it is one."""
    written = _with_slashes(written)
    first = written.split("/")[0]
    name = _name(first.strip())
    return name and f"{_plural(name) if plural else name} {per(written[len(first) :])}".strip()
