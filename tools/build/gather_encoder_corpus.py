"""Makes what the bundled speaker encoder trains on, from a folder for each speaker.

python tools/build/gather_encoder_corpus.py SPEAKERS OUTPUT

OUTPUT/speakers has each person at three speeds, as three people, since a speed moves both pitch and formants.
OUTPUT/noises and OUTPUT/rooms are synthetic, for --encoder.noise_dir and --encoder.impulse_dir.
"""

import sys
from pathlib import Path

import librosa
import numpy as np
import soundfile

RATE, SPEEDS, SOUNDS = 16000, (0.9, 1.0, 1.1), 200


def write(path: Path, samples: np.ndarray) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, 0.9 * librosa.util.normalize(samples), RATE)


def coloured_noise(size: int, slope: float, random: np.random.Generator) -> np.ndarray:
    """Its power falls as the frequency to the power of `slope`."""
    tilt = np.maximum(np.fft.rfftfreq(size, 1 / RATE), 50) ** (-slope / 2)
    return np.fft.irfft(np.fft.rfft(random.normal(size=size)) * tilt, size)


def room(random: np.random.Generator) -> np.ndarray:
    """The direct sound, and a tail that falls by 60 dB in 0.1 to 0.6 s."""
    seconds = np.arange(RATE // 2) / RATE
    tail = coloured_noise(len(seconds), random.uniform(0, 1), random) * 1e-3 ** (seconds / random.uniform(0.1, 0.6))
    tail *= 10 ** (-random.uniform(0, 15) / 20) / np.linalg.norm(tail)
    return np.concatenate([[1.0], tail])


def gather(source: Path, output: Path) -> None:
    random, clips = np.random.default_rng(0), sorted(source.glob("*/*.ogg"))
    speech = [librosa.load(clip, sr=RATE)[0] for clip in clips]
    for clip, samples in zip(clips, speech, strict=True):
        for speed in SPEEDS:
            target = output / "speakers" / f"{clip.parent.name}_{speed}" / f"{clip.stem}_{speed}.wav"
            write(target, librosa.resample(samples, orig_sr=RATE * speed, target_sr=RATE))
    for index in range(SOUNDS):
        talkers = [np.resize(speech[each], 5 * RATE) for each in random.choice(len(speech), 6)]
        noise = np.sum(talkers, axis=0) if index % 3 == 0 else coloured_noise(5 * RATE, random.uniform(0, 2), random)
        write(output / "noises" / f"{index}.wav", noise)
        write(output / "rooms" / f"{index}.wav", room(random))


if __name__ == "__main__":
    gather(Path(sys.argv[1]), Path(sys.argv[2]))
