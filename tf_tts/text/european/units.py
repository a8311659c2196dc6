"""The signs of units and currencies, and their names."""

import re

from tf_tts.text.english.words import word_set, word_table
from tf_tts.text.european.cldr import Count
from tf_tts.text.european.grammar import WORD_END, Grammar, any_of, key_of

_BY_KIND = {
    "length": "km: kilometer, Km: kilometer, m: meter, dm: decimeter, cm: centimeter, mm: millimeter, µm: micrometer, "
    "μm: micrometer, nm: nanometer",
    "area": "km²: square-kilometer, km2: square-kilometer, m²: square-meter, m2: square-meter, "
    "cm²: square-centimeter, cm2: square-centimeter, ha: hectare",
    "volume": "m³: cubic-meter, m3: cubic-meter, cm³: cubic-centimeter, cm3: cubic-centimeter, l: liter, L: liter, "
    "hl: hectoliter, dl: deciliter, dL: deciliter, cl: centiliter, cL: centiliter, ml: milliliter, mL: milliliter",
    "mass": "t: tonne, kg: kilogram, Kg: kilogram, g: gram, gr: gram, mg: milligram, µg: microgram, μg: microgram",
    "duration": "h: hour, min: minute, s: second, ms: millisecond",
    "speed": "km/h: kilometer-per-hour, Km/h: kilometer-per-hour, m/s: meter-per-second",
    "angle": "°: degree",
    "temperature": "°C: celsius, ° C: celsius, ºC: celsius, º C: celsius, ℃: celsius, °F: fahrenheit, ºF: fahrenheit",
    "concentr": "%: percent, ‰: permille",
    "digital": "kB: kilobyte, KB: kilobyte, MB: megabyte, GB: gigabyte, TB: terabyte, Mb: megabit, Mbit: megabit, "
    "Gb: gigabit, Gbit: gigabit",
    "power": "W: watt, kW: kilowatt, MW: megawatt, GW: gigawatt",
    "energy": "kWh: kilowatt-hour, kcal: kilocalorie, cal: calorie, kJ: kilojoule",
    "electric": "V: volt, mA: milliampere",
    "frequency": "Hz: hertz, kHz: kilohertz, MHz: megahertz, GHz: gigahertz",
    "pressure": "hPa: hectopascal, mbar: millibar",
}
_UNITS = {sign: f"{kind}-{name}" for kind, entries in _BY_KIND.items() for sign, name in word_table(entries).items()}
_CURRENCIES = word_table(
    "€: EUR, $: USD, US$: USD, U$: USD, $US: USD, $ US: USD, £: GBP, ¥: JPY, R$: BRL, ₹: INR, Fr.: CHF"
)
_CODES = word_set("EUR USD GBP JPY BRL CHF CAD AUD MXN ARS COP CLP CNY INR RUB SEK NOK DKK PLN CZK")
_KNOWN_WITHOUT_COUNTRY = frozenset(_CURRENCIES.values())
CURRENCY = any_of({*_CURRENCIES, *_CODES})


def inflected(forms: str, count: Count) -> str:
    """From "singular/plural", or one word for both."""
    return forms.split("/")[0 if count == 1 else -1]


class Units:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar, self._units = grammar, {key_of(sign): name for sign, name in {**_UNITS, **grammar.units}.items()}
        # In prices, these are written out as often as not.
        self._spelled = {self.currency(code, count): code for code in _KNOWN_WITHOUT_COUNTRY for count in (1, 2)}
        self.pattern = any_of({*_UNITS, *grammar.units, *_CURRENCIES, *_CODES, *self._spelled})
        self.pattern += rf"(?:(?<!\w)|{WORD_END})"

    def sign_in(self, after: str) -> str:
        """The one with which the text after a number opens, if any."""
        return found[1] if (found := re.match(f" ?({self.pattern})", after)) else ""

    def currency(self, code: str, count: Count, *, short: bool = True) -> str:
        name = self._grammar.cldr.currency(code, count)
        return self._grammar.currency(name) if short else name

    def code_of(self, sign: str) -> str | None:
        if sign == "$":
            return self._grammar.cldr.currency_of(sign) or _CURRENCIES[sign]
        return sign if sign in _CODES else _CURRENCIES.get(sign) or self._spelled.get(sign)

    def name(self, sign: str, count: Count) -> str:
        if sign in self._spelled:
            return sign
        if code := self.code_of(sign):
            return self.currency(code, count, short=sign not in _CODES or code in _KNOWN_WITHOUT_COUNTRY)
        name = self._units[key_of(sign)]
        return self._grammar.cldr.unit(name, count) if name.partition("-")[0] in _BY_KIND else inflected(name, count)
