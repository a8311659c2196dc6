"""Initialisms and technical words in lower case, where no capitals show that they are spelled.

Those that are said as one word, such as "json", have their sounds in data/corrections.tsv.
"""

import functools
import re

from tf_tts.text.english.capitals import letters
from tf_tts.text.english.words import word_set, word_table
from tf_tts.text.lexicon import cmu_dictionary, corrections
from tf_tts.text.spans import Candidate, Expansion, rule

# These could be pronounced, or the dictionary has them as names.
_SPELLED = word_set(
    "abi ai aka amd api aws cli cpu diy eof faq fyi gpu ide idk imo imho io iot ip irc isp itx mvp ocr oem omg orm os "
    "osx pii uid ui uri url usb utc utf uuid ux uefi iam arn acl adb apk asr aes ecc edu emr erp "
    "etl ipc ipa isbn ota otp pid rsa seo sla sso tpu udp uml upc eu usd"
)
_SAID = word_table(
    "openai: open AI, nginx: engine X, stdin: standard in, stdout: standard out, stderr: standard error, "
    "stdio: standard IO, stdlib: standard lib, ios: I OS, macos: mac OS, ipados: ipad OS, oauth: O auth, "
    "ffmpeg: FF M peg, mpeg: M peg, jpeg: J peg, pypi: pie PI, numpy: numb pie, scipy: sigh pie, "
    "sqlite: SQ lite, postgresql: postgres QL, mysql: my SQL, nosql: no SQL, kubectl: cube control, "
    "systemd: system D, vscode: VS code, xcode: X code, eslint: ES lint, chmod: CH mod, chown: CH own, "
    "mkdir: make dir, rmdir: RM dir, rsync: R sync, gzip: G zip, bzip: B zip, href: H ref, "
    "venv: V env, printf: print F, readme: read me, todo: to do, cicd: CI CD, ipv: IPV, uint: U int, "
    "iframe: I frame, xpath: X path, webui: web UI, genai: gen AI, centos: cent OS, freebsd: free BSD, "
    "cmake: C make, argv: arg V, argc: arg C, esim: E sim, epub: E pub, oled: O led, pcie: PCIE, ebpf: EBPF"
)
# These join a word without a space: "mongodb", "sqlalchemy".
_FIRST_PARTS = "cpu|css|csv|db|gpt|gpu|html|http|js|llm|pdf|sql|ssh|ssl|tts|url|usb|vpn|xml"
_LAST_PARTS = f"{_FIRST_PARTS}|api|cli|ctl|cv|gl|ql|rtc|sdk"
# Two consonants that start no word, as in "npu".
_FIRST_SOUNDS = "(?:[bcfgkpv][lr]|[dtgk][rw]|s[chklmnpqtvw]|[bcdgkprstwz]h|[gkp]n|p[fst]|wr|t[sz]|ll|dj|[bf]j)"
_UNSAYABLE = re.compile(rf"(?!{_FIRST_SOUNDS}[aeiouy]|(?:s[cpt][lr]|[cpst]hr|sch|sph|thw))[^aeiouy]{{2}}")
_corrected = functools.cache(corrections)


def _is_known(word: str) -> bool:
    return word in cmu_dictionary() or word in _corrected()


def _with_letters(reading: str) -> str:
    return " ".join(letters(part) if part.isupper() else part for part in reading.split())


@functools.lru_cache(4096)
def technical_word(word: str) -> str | None:
    """How a lower-case word is said, if it is not as an ordinary one."""
    if word in _SAID or word in _SPELLED:
        return _with_letters(_SAID.get(word, word.upper()))
    if word.endswith("s") and word[:-1] in _SPELLED and len(word) > 3 and word not in ("ides", "iams"):
        return f"{letters(word[:-1])}'s"
    if _is_known(word) or not re.search("[aeiouy]", word):
        return None
    if (parts := re.fullmatch(rf"(.{{3,}}?)({_LAST_PARTS})", word)) and _is_known(parts[1]):
        return f"{parts[1]} {letters(parts[2])}"
    if (parts := re.fullmatch(rf"({_FIRST_PARTS})(.{{3,}})", word)) and _is_known(parts[2]):
        return f"{letters(parts[1])} {parts[2]}"
    is_drawn_out = re.search(r"(.)\1\1", word)
    return letters(word) if len(word) <= 4 and _UNSAYABLE.match(word) and not is_drawn_out else None


@rule(r"(?<![\w'])(?P<word>[A-Za-z][a-z]{1,19}|[A-Z]{5,10})(?P<owner>'s)?(?![\w'])", "[A-Za-z]")
def technical_words(found: Candidate) -> Expansion:
    written = found["word"]
    word = written.lower()
    if word == "id":
        is_psyche = found.precedes({"ego", "est", "superego"}, 3) or found.follows({"ego", "superego"}, 3)
        return None if is_psyche or written != word else letters(word) + found["owner"]
    if written != word and (word not in _SAID or word in cmu_dictionary()):
        return None  # a name, such as Ai or Uri
    said = technical_word(word)
    return said and said + found["owner"]
