"""Prints how voices end questions and statements, and what an exclamation mark and emphasis change.

  python -m tools.bench.intonation VOICE...

Pitch comes from the audio, by librosa's pYIN, which no voice learned from.
"""

import sys
from pathlib import Path

import librosa
import numpy as np

import tf_tts

SENTENCES = Path(__file__).with_name("intonation_sentences.tsv")
RISE_SEMITONES, _END_SECONDS, _RATE, _HOP = 2.0, 0.15, 16000, 160


def semitones(speech: tf_tts.Speech) -> np.ndarray:
    """For each 10 ms, with NaN where there is no voice."""
    audio = librosa.resample(speech.audio, orig_sr=speech.sample_rate, target_sr=_RATE)
    hz = librosa.pyin(audio, fmin=60, fmax=600, sr=_RATE, frame_length=800, hop_length=_HOP, resolution=0.25)[0]
    return 12 * np.log2(hz)


def ending(pitch: np.ndarray, until: float | None = None) -> float:
    """The last of the voice before that second, against the median of it all."""
    part = pitch[: None if until is None else round(until * _RATE / _HOP)]
    return float(np.median(part[~np.isnan(part)][-round(_END_SECONDS * _RATE / _HOP) :]) - np.nanmedian(pitch))


def word_figures(speech: tf_tts.Speech, index: int) -> np.ndarray:
    """The log of its length, its pitch in semitones, and its level in decibels."""
    _, start, end = speech.words[index]
    pitch = semitones(speech)[round(start * _RATE / _HOP) : round(end * _RATE / _HOP)]
    level = speech.audio[round(start * speech.sample_rate) : round(end * speech.sample_rate)].std()
    return np.array([np.log(end - start), np.nanmedian(pitch), 20 * np.log10(level)])


def table_row(name: str, texts: dict[str, list[str]]) -> str:
    say = tf_tts.load_voice(name).synthesize
    pitches = {kind: [semitones(say(text)) for text in texts[kind]] for kind in ("yes_no", "wh", "statement")}
    rises = [f"{sum(ending(pitch) >= RISE_SEMITONES for pitch in own)} of {len(own)}" for own in pitches.values()]
    cried = [
        np.nanmedian(semitones(say(f"{text[:-1]}!"))) - np.nanmedian(pitch)
        for text, pitch in zip(texts["statement"][:6], pitches["statement"], strict=False)
    ]
    commas, changes = list[float](), []
    for speech in map(say, texts["list"]):
        pitch = semitones(speech)
        commas += [ending(pitch, word.end) - ending(pitch) for word in speech.words if word.text.endswith(",")]
    for text in texts["emphasis"]:
        index = next(place for place, word in enumerate(text.split()) if "*" in word)
        changes.append(word_figures(say(text), index) - word_figures(say(text.replace("*", "")), index))
    longer, higher, louder = np.nanmean(changes, axis=0)
    deviation = np.mean([np.nanstd(pitch) for pitch in pitches["statement"]])
    cells = (f"{deviation:.1f}", *rises, f"{np.mean(cried):+.1f}", f"{np.mean(commas):+.1f}")
    return f"| {name} | {' | '.join(cells)} | {np.exp(longer):.2f} times, {higher:+.1f}, {louder:+.1f} dB |"


def main() -> None:
    texts: dict[str, list[str]] = {}
    for line in SENTENCES.read_text(encoding="utf-8").splitlines():
        kind, text = line.split("\t")
        texts.setdefault(kind, []).append(text)
    print("| Voice | Deviation | Yes/no, rising | Wh-questions | Statements | With ! | At a comma | Emphasis |")
    print("|---" * 8 + "|")
    for name in sys.argv[1:]:
        print(table_row(name, texts), flush=True)


if __name__ == "__main__":
    main()
