"""Has a voice speak as each of some people, and counts how often Resemblyzer hears the one who was meant.

  python tools/bench/measure_speakers.py VOICE SENTENCES OUTPUT_DIR RECORDINGS... [--clone]

Each of RECORDINGS is one person's folder. A voice with named speakers says every sentence as each, into
OUTPUT_DIR/NAME. With --clone, each says two sentences after three of their clips, all into OUTPUT_DIR/cloned.
Resemblyzer knows each person by the mean of up to 40 clips, which leave out those three. It runs without its
voice-activity step, and needs: pip install torch && pip install --no-deps resemblyzer
"""

import argparse
import os
import sys
import types
from collections.abc import Callable
from pathlib import Path

import librosa
import numpy as np

from tf_tts.audio.recordings import SUFFIXES
from tf_tts.cli.process import configure_process
from tf_tts.dependencies import import_tensorflow

REFERENCES, ENROLLED, CLONED_SENTENCES = 3, 40, 2


def listener() -> Callable[[Path], np.ndarray]:
    sys.modules["webrtcvad"] = types.ModuleType("webrtcvad")  # imported for the step that we skip
    import resemblyzer

    encoder = resemblyzer.VoiceEncoder("cpu", verbose=False)
    return lambda path: encoder.embed_utterance(resemblyzer.normalize_volume(librosa.load(path, sr=16000)[0], -30))


def speak(arguments: argparse.Namespace, clips: dict[str, list[Path]]) -> list[tuple[str, Path]]:
    """Returns each clip that it wrote, after the name of who was meant."""
    from tf_tts import load_voice

    voice, lines = load_voice(arguments.voice), arguments.sentences.read_text(encoding="utf-8").splitlines()
    said = []
    for person, name in enumerate(clips):
        who: dict = {"speaker": name} if voice.speakers else {}
        numbers = range(len(lines))
        if arguments.clone:
            who = {"reference": clips[name][:REFERENCES]}
            numbers = range(CLONED_SENTENCES * person, CLONED_SENTENCES * (person + 1))
        for number in numbers:
            path = arguments.output_dir / ("cloned" if arguments.clone else name) / f"{number:04d}.wav"
            voice.synthesize(line := lines[number % len(lines)], **who).save(path)
            path.with_suffix(".txt").write_text(line, encoding="utf-8")
            said.append((name, path))
        if not who:
            break  # a voice of one speaker is meant to be the first
    return said


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("voice", "sentences", "output_dir"):
        parser.add_argument(name, type=Path)
    parser.add_argument("recordings", type=Path, nargs="+")
    parser.add_argument("--clone", action="store_true")
    arguments = parser.parse_args()
    configure_process(os.environ)
    import_tensorflow("This tool")
    clips = {top.name: sorted(p for p in top.rglob("*") if p.suffix in SUFFIXES) for top in arguments.recordings}
    said, hear = speak(arguments, clips), listener()
    means = [np.mean([hear(path) for path in paths[REFERENCES:][:ENROLLED]], axis=0) for paths in clips.values()]
    people, names = librosa.util.normalize(np.array(means), norm=2, axis=1), list(clips)
    ranks = np.array([np.argsort(-people @ hear(path)).tolist().index(names.index(name)) + 1 for name, path in said])
    print(f"Of {len(names)} people, the one meant came first for {(ranks == 1).sum()} of {len(ranks)} clips.")
    print(f"Their median rank was {np.median(ranks):g}.")


if __name__ == "__main__":
    main()
