"""Prices, with their cents, magnitudes, ranges and rates."""

from typing import NamedTuple

from tf_tts.text.english import numbers, units
from tf_tts.text.english.amounts import MAGNITUDES, NUMBER, START, VULGAR, amount, is_attributive
from tf_tts.text.english.words import LABELS, SECTIONS, word_set
from tf_tts.text.spans import Candidate, Expansion, rule


class _Currency(NamedTuple):
    one: str
    many: str
    coin: str = ""
    coins: str = ""


def _dollar(whose: str) -> _Currency:
    return _Currency(f"{whose} dollar".strip(), f"{whose} dollars".strip(), "cent", "cents")


_CURRENCIES = {
    name: currency
    for names, currency in {
        "$": _dollar(""),
        "US$ USD": _dollar("U S"),
        "C$ CA$ CAD": _dollar("Canadian"),
        "A$ AU$ AUD": _dollar("Australian"),
        "NZ$ NZD": _dollar("New Zealand"),
        "HK$ HKD": _dollar("Hong Kong"),
        "S$ SGD": _dollar("Singapore"),
        "£ GBP": _Currency("pound", "pounds", "penny", "pence"),
        "€ EUR": _Currency("euro", "euros", "cent", "cents"),
        "¥ JPY": _Currency("yen", "yen"),
        "CNY RMB": _Currency("yuan", "yuan"),
        "₹ INR Rs Rs.": _Currency("rupee", "rupees", "paisa", "paise"),
        "₩ KRW": _Currency("won", "won"),
        "₽ RUB": _Currency("ruble", "rubles", "kopek", "kopeks"),
        "CHF": _Currency("Swiss franc", "Swiss francs"),
        "R$ BRL": _Currency("real", "reais"),
        "₱ MXN": _Currency("peso", "pesos"),
        "₪": _Currency("shekel", "shekels"),
        "₺": _Currency("lira", "lira"),
        "₦": _Currency("naira", "naira"),
        "₴": _Currency("hryvnia", "hryvnias"),
        "₫": _Currency("dong", "dong"),
        "฿": _Currency("baht", "baht"),
        "₿ BTC": _Currency("bitcoin", "bitcoin"),
        "¢": _Currency("cent", "cents"),
    }.items()
    for name in names.split()
}
_SIGNS = "".join(name for name in _CURRENCIES if len(name) == 1)
_CURRENCY = rf"(?:\b[A-Z]{{1,2}}\$|[{_SIGNS}]|(?<![A-Za-z])(?:[A-Z]{{3}}(?![A-Za-z])|Rs\.?))"
_SIZE = rf"(?:\d{{1,3}}(?:\.\d{{3}}){{0,4}},\d\d(?![\d,])|{NUMBER})"  # the first as in Europe
_SCALE = r"(?:[ -]?(?i:thousand|[mb]illion|trillion|lakh|crore|[mb]l?n|tr?n|mil)|(?i:mm|[kmbt])| [KMB])\b"
_NEEDS = rf"[{_SIGNS}]|(?:[A-Z]{{3}}|Rs\.?) ?\d|(?:\d|\d[a-zMB]{{1,2}}|ion) ?[A-Z]{{3}}"
_SCREEN_HEIGHTS = word_set("480 720 1080 1440")


def _point_decimal(size: str) -> str:
    return size.replace(".", "").replace(",", ".") if size[-3:-2] == "," else size


def _scale(written: str) -> str:
    word = written.strip(" -").lower()
    return MAGNITUDES.get(word, word)


def _price(size: str, scale: str, currency: _Currency, attributive: bool) -> tuple[str, str]:
    """The words for the number, and those that come after it."""
    whole, _, cents = size.partition(".")
    cents = cents.ljust(2, "0") if len(cents) == 1 and not scale else cents
    if scale or len(cents) not in (0, 2) or (cents.strip("0") and not currency.coin):
        return numbers.decimal(size), f"{scale} {currency.one if attributive else currency.many}"
    name = currency.one if whole == "1" or attributive else currency.many
    if not cents.strip("0"):
        return numbers.integer(whole or "0"), name
    count, coin = numbers.cardinal(int(cents)), currency.coin if cents == "01" or attributive else currency.coins
    return (numbers.integer(whole), f"{name} {count} {coin}") if whole.strip("0") else (count, coin)


@rule(
    rf"(?P<currency>{_CURRENCY}) ?(?:(?P<low>{_SIZE})(?P<low_scale>{_SCALE})?"
    rf"(?P<dash> ?[-–] ?|(?: to )(?=[{_SIGNS}]|{_SIZE} [mb]illion))(?P=currency)?)?"
    rf"(?P<size>{_SIZE})(?![\d%])(?P<scale>{_SCALE})?(?P<plus>\+(?! ?\d))?"
    rf"(?P<code> (?:USD|CAD|AUD|NZD|EUR|GBP|dollars?)\b)?(?P<per>{units.PER})(?![A-Za-z])",
    _NEEDS,
)
def prices(found: Candidate) -> Expansion:
    currency = _CURRENCIES.get(found["code"].strip()) or _CURRENCIES.get(found["currency"])
    if not currency:
        return None
    size, scale, low = _point_decimal(found["size"]), _scale(found["scale"]), _point_decimal(found["low"])
    number, name = _price(size, scale, currency, is_attributive(found) or found.after.startswith("-a"))
    first = ""
    if low:
        low_scale = _scale(found["low_scale"])
        has_cents = not scale and "." in low + size and not low_scale
        first = " ".join(_price(low, "", currency, False)) if has_cents else numbers.decimal(low)
        first += f" {low_scale}" if low_scale != scale else ""
    return {
        "low": first,
        "dash": low and ("and" if found.follows({"between"}) else "to"),
        "size": number,
        "scale": name,
        "plus": found["plus"] and "plus",
        "per": units.per(found["per"]),
    }


@rule(rf"{START}(?P<size>{_SIZE})(?P<scale>{_SCALE})? ?(?P<currency>{_CURRENCY})(?! ?\d)(?P<per>{units.PER})", _NEEDS)
def prices_before_their_sign(found: Candidate) -> Expansion:
    if not (currency := _CURRENCIES.get(found["currency"])):
        return None
    number, name = _price(_point_decimal(found["size"]), _scale(found["scale"]), currency, is_attributive(found))
    return {"size": number, "currency": name, "per": units.per(found["per"])}


@rule(
    rf"(?P<currency>[$£€])(?P<size>\d{{1,4}}(?: ?[{VULGAR}]| \d/\d\d?))(?![\w/])(?P<scale> (?:thousand|[mb]illion))?",
    rf"[$£€]\d{{1,4}} ?(?:[{VULGAR}]|\d/)",
)
def fractional_prices(found: Candidate) -> Expansion:
    currency = _CURRENCIES[found["currency"]]
    return {"size": amount(found["size"]), "scale": f"{found['scale']} {currency.many}".strip()}


@rule(rf"{START}(?P<size>\d{{1,4}})(?P<coin>[pc])\b", r"\d[pc]")
def small_change(found: Candidate) -> Expansion:
    size = found["size"]
    if size in _SCREEN_HEIGHTS:
        return f"{numbers.label(size)} {found['coin'].upper()}"
    if len(size) > 2 or found.before.endswith("/") or found.follows(LABELS | SECTIONS):
        return None
    currency = _CURRENCIES["£" if found["coin"] == "p" else "$"]
    return f"{numbers.integer(size)} {currency.coin if size == '1' else currency.coins}"


@rule(f"[{_SIGNS}]+", f"[{_SIGNS}]")
def bare_signs(found: Candidate) -> Expansion:
    currency = _CURRENCIES[found[0][0]]
    if found.after[:1].isdigit():  # "two $50s"
        return ""
    return currency.one if found.follows({"a", "the"}) or found.precedes({"sign", "symbol"}) else currency.many
