"""Clones LibriSpeech's held-out readers from 15 s of each, for a judge to score, and measures the speaker encoder.

python -m tools.bench.cloning DEV_CLEAN SENTENCES OUTPUT [--tuning] [--adapt] [--noisy]

The reference is the start of a reader's first chapter. OUTPUT gets:
  references/READER.wav
  real/READER/            ten clips from their other chapters, or from the end of their only one
  at_once/READER_N.wav    with a .txt of each; the readers share the SENTENCES out between them
  adapted/READER_N.wav    with --adapt, the same after `clone`
--noisy first puts each reference in a room of 0.4 s, with noise at 15 dB below it.
"""

import argparse
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import soundfile

from tf_tts import Voice, load_voice
from tf_tts.loading import can_run, load_embedder
from tf_tts.models.speaker.error_rate import equal_error_rate
from tf_tts.packs.card import Role
from tf_tts.packs.finding import find
from tools.build.readers import rooms
from tools.build.readers.librispeech import TEST_READERS, TUNING_READERS, Clip, clips_in

SECONDS, REAL_CLIPS = 15, 10


def in_a_noisy_room(speech: np.ndarray, random: np.random.Generator) -> np.ndarray:
    echoing = np.convolve(speech, rooms.room(0.4, 6, random))[: len(speech)]
    noise = rooms.coloured_noise(len(speech), 1, random)
    mixed = echoing + noise * (echoing.std() / noise.std() * 10 ** (-15 / 20))
    return 0.7 * mixed / np.abs(mixed).max()


def set_out(clips: list[Clip], output: Path, *, noisy: bool) -> Path:
    """Writes one reader's reference and real clips, and returns the first."""
    reader, first = clips[0].reader, [clip for clip in clips if clip.chapter == clips[0].chapter]
    speech = np.concatenate([soundfile.read(clip.path)[0] for clip in first[:10]])[: SECONDS * rooms.RATE]
    reference, others = output / "references" / f"{reader}.wav", clips[len(first) :] or clips[len(clips) // 2 :]
    for folder in (reference.parent, output / "real" / reader):
        folder.mkdir(parents=True, exist_ok=True)
    soundfile.write(reference, in_a_noisy_room(speech, np.random.default_rng(0)) if noisy else speech, rooms.RATE)
    for index in np.linspace(0, len(others) - 1, REAL_CLIPS).astype(int):
        shutil.copy(others[index].path, output / "real" / reader)
    return reference


def say(voice: Voice, sentences: list[str], folder: Path, reader: str, reference: Path | None = None) -> None:
    folder.mkdir(exist_ok=True)
    for number, text in enumerate(sentences):
        voice.synthesize(text, reference=reference).save(folder / f"{reader}_{number}.wav")
        (folder / f"{reader}_{number}.txt").write_text(text, encoding="utf-8")


def error_rate_across_chapters(clips: list[Clip], encoder: str) -> float:
    embedder = load_embedder(find(encoder, Role.ENCODER, usable=can_run))
    embeddings = np.array([embedder.of_file(clip.path) for clip in clips])
    return equal_error_rate(embeddings, [clip.reader for clip in clips], [clip.chapter for clip in clips])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("dev_clean", "sentences", "output"):
        parser.add_argument(name, type=Path)
    for name in ("--tuning", "--adapt", "--noisy"):
        parser.add_argument(name, action="store_true")
    parser.add_argument("--encoder", default="bundled", help="whose error rate is measured")
    args = parser.parse_args()
    readers, sentences = TUNING_READERS if args.tuning else TEST_READERS, args.sentences.read_text("utf-8").splitlines()
    clips, voice = [clip for clip in clips_in(args.dev_clean) if clip.reader in readers], load_voice()
    print(f"Equal error rate, {len(clips)} clips: {100 * error_rate_across_chapters(clips, args.encoder):.2f}%")
    for index, reader in enumerate(readers):
        reference = set_out([clip for clip in clips if clip.reader == reader], args.output, noisy=args.noisy)
        say(voice, own := sentences[index :: len(readers)], args.output / "at_once", reader, reference)
        if args.adapt:
            pack, start = reference.with_suffix(".zip"), time.perf_counter()
            command = [sys.executable, "-m", "tf_tts.clone", f"--reference={reference}", f"--output={pack}"]
            subprocess.run(command, check=True)
            print(f"clone took {time.perf_counter() - start:.0f} s for {reader}", flush=True)
            say(load_voice(pack), own, args.output / "adapted", reader)


if __name__ == "__main__":
    main()
