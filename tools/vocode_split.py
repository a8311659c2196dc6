"""Vocodes the true mels of a split into NAME.wav and NAME.txt, for scoring a vocoder on unseen clips.

python tools/vocode_split.py DATA_DIR VOCODER OUTPUT_DIR [--splits test] [--sigma 0.7]
"""

import argparse
from pathlib import Path

from tf_tts.data.prepared import PreparedData
from tf_tts.data.records import read_clip
from tf_tts.inference.options import SynthesisOptions
from tf_tts.inference.voice import load_player


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir")
    parser.add_argument("vocoder", help="a WaveGlow run, or griffin_lim")
    parser.add_argument("output_dir", type=Path)
    parser.add_argument("--splits", nargs="+", default=["validation", "test"])
    parser.add_argument("--sigma", type=float)
    arguments = parser.parse_args()
    data, player = (PreparedData(arguments.data_dir), load_player(None, vocoder=arguments.vocoder, checkpoint="latest"))
    for entry in (entry for split in arguments.splits for entry in data.split(split)):
        clip = read_clip(data.path(entry.shard), entry.offset, data.audio.mel_bins)
        player(clip["mel"].numpy(), SynthesisOptions(sigma=arguments.sigma)).save(
            arguments.output_dir / f"{entry.id}.wav"
        )
        (arguments.output_dir / f"{entry.id}.txt").write_bytes(clip["transcript"].numpy())


if __name__ == "__main__":
    main()
