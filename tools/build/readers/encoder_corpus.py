"""Makes what the bundled speaker encoder trains on.

python -m tools.build.readers.encoder_corpus OUTPUT SPEAKERS LIBRISPEECH...

SPEAKERS has a folder of .ogg clips for each person. OUTPUT/speakers has everyone at three speeds, as three people,
since a speed moves both pitch and formants. OUTPUT/noises and OUTPUT/rooms are synthetic. Most people were recorded
once, so each room has a microphone of its own, or the encoder would know them by theirs.
"""

import collections
import sys
from pathlib import Path

import numpy as np
import soundfile
import soxr

from tools.build.readers.librispeech import training_clips
from tools.build.readers.rooms import RATE, coloured_noise, microphone, room

SPEEDS, SOUNDS, CLIPS_EACH, PIECE_SECONDS = (0.9, 1.0, 1.1), 400, 20, 4


def write(path: Path, samples: np.ndarray) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, 0.9 * samples / np.abs(samples).max(), RATE)


def pieces_of(paths: list[Path]) -> list[np.ndarray]:
    """Short ones, from all over a person's clips: a step reads a whole clip for each crop."""
    clips = [soundfile.read(path, dtype="float32")[0] for path in paths[:: max(len(paths) // CLIPS_EACH, 1)]]
    pieces = [each for clip in clips for each in np.array_split(clip, max(len(clip) // (PIECE_SECONDS * RATE), 1))]
    return [pieces[index] for index in np.unique(np.linspace(0, len(pieces) - 1, CLIPS_EACH).astype(int))]


def gather(output: Path, speakers: Path, librispeech: list[Path]) -> None:
    random, people, talk = np.random.default_rng(0), collections.defaultdict(list), []
    for path in sorted(speakers.glob("*/*.ogg")):
        people[path.parent.name].append(path)
    for clip in training_clips(*librispeech):
        people[f"reader{clip.reader}"].append(clip.path)
    for name, paths in people.items():
        pieces = pieces_of(paths)
        talk.append(np.resize(pieces[0], 5 * RATE))
        for index, samples in enumerate(pieces):
            for speed in SPEEDS:
                target = output / "speakers" / f"{name}_{speed}" / f"{name}_{speed}_{index}.wav"
                write(target, soxr.resample(samples, RATE * speed, RATE))
    for index in range(SOUNDS):
        babble = np.sum([talk[each] for each in random.choice(len(talk), 6)], axis=0)
        noise = babble if index % 3 == 0 else coloured_noise(5 * RATE, random.uniform(0, 2), random)
        write(output / "noises" / f"{index}.wav", np.convolve(noise, microphone(5, random), "same"))
        walls = room(random.uniform(0.1, 0.6), random.uniform(0, 30), random)
        write(output / "rooms" / f"{index}.wav", np.convolve(walls, microphone(4, random)))


if __name__ == "__main__":
    gather(Path(sys.argv[1]), Path(sys.argv[2]), [Path(each) for each in sys.argv[3:]])
