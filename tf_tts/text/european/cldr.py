"""What Unicode's CLDR knows of a language: number words through unicode-rbnf, and all else through Babel."""

import functools
import re
from decimal import Decimal
from typing import Any

from tf_tts.dependencies import import_extra
from tf_tts.text import digits

Count = int | Decimal


class Cldr:
    def __init__(self, tag: str) -> None:
        babel = import_extra("babel", "numbers", f"Reading digits for --language={tag}")
        code, *rest = re.split("[-_]", tag.lower())
        names = [*(f"{code}_{each.upper()}" for each in rest), code]
        self._tag, self._locale = tag, babel.Locale.parse(next(filter(babel.localedata.exists, names)))
        self.decimal_mark: str = self._locale.number_symbols["latn"]["decimal"]

    def spell(self, number: int, kind: str = "numbering") -> str:
        """`kind` names a set of rules, such as "ordinal-feminine"."""
        return digits.spell(self._tag, number, f"spellout-{kind}")

    def month(self, number: int) -> str:
        return self._locale.months["format"]["wide"][number]

    @functools.cached_property
    def months(self) -> dict[str, int]:
        """By name and by abbreviation, in lower case and without a dot."""
        wide, short = (self._locale.months["format"][width].items() for width in ("wide", "abbreviated"))
        cut = [(number, name[:3]) for number, name in wide if name[:3] != "jui"]  # juin or juillet
        return {name.lower().rstrip("."): number for number, name in (*cut, *short, *wide)}

    @functools.cached_property
    def weekdays(self) -> dict[str, str]:
        """By abbreviation, likewise."""
        names = self._locale.days["format"]
        return {names["abbreviated"][day].lower().rstrip("."): name for day, name in names["wide"].items()}

    def unit(self, unit: str, count: Count) -> str:
        from babel.units import format_unit

        return " ".join(re.sub(r"^[\d\W]+", "", format_unit(count, unit, "long", locale=self._locale)).split())

    def currency(self, code: str, count: Count) -> str:
        from babel.numbers import get_currency_name

        return get_currency_name(code, count, self._locale)

    def currency_of(self, symbol: str) -> str | None:
        """The code of the one that a sign such as "$" means here."""
        return next((code for code, own in self._locale.currency_symbols.items() if own == symbol), None)

    def scale(self, exponent: int, count: Count) -> str:
        """The word for so many thousands, millions or billions."""
        forms: Any = self._locale.compact_decimal_formats["long"]
        form = forms.get(self._locale.plural_form(count), forms["other"]).get(str(10**exponent))
        return (form or forms["other"][str(10**exponent)]).pattern.lstrip("0 ")
