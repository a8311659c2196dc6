"""Links a share of each corpus into OUTPUT/speakers, which the bundled vocoders learn from.

OUTPUT/slt_transcribed is for `gta`.
"""

import argparse
from pathlib import Path

HELD_OUT = 20  # the first clips of each real speaker, on which vocoders are measured
_CLIPS = 350  # of each speaker


def link_transcribed(corpus: Path, output: Path) -> None:
    """All but the held-out clips of a corpus in LJSpeech's layout."""
    output.mkdir(parents=True)
    (output / "wavs").symlink_to((corpus / "wavs").resolve())
    rows = sorted((corpus / "metadata.csv").read_text("utf-8").splitlines(keepends=True))
    (output / "metadata.csv").write_text("".join(rows[HELD_OUT:]), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, help="the folder of corpora that tools/build/build_voices describes")
    parser.add_argument("output", type=Path)
    parser.add_argument("--piper", type=Path, help="a folder of corpora that tools/build/read_with_piper.py made")
    args = parser.parse_args()

    def clips(pattern: str) -> list[Path]:
        return sorted(args.recordings.glob(pattern))[HELD_OUT:]

    speakers = {
        "slt": clips("arctic/slt/wavs/*"),
        "bdl": clips("arctic/bdl/wavs/*"),
        "lj": clips("excerpts/LJ/*.ogg") + sorted(args.recordings.glob("ljspeech/wavs/*")),
        "kerstin": clips("kerstin/wavs/*"),
        "others": clips("speakers/train/*/*.ogg")[::6],  # a hundred voices, which together count as one
    }
    for corpus in args.piper.iterdir() if args.piper else ():
        speakers[f"piper_{corpus.name}"] = sorted(corpus.glob("wavs/*"))
    for name, paths in speakers.items():
        (folder := args.output / "speakers" / name).mkdir(parents=True)
        for number, path in enumerate(paths[:_CLIPS]):
            (folder / f"{name}{number:04d}{path.suffix}").symlink_to(path.resolve())
    link_transcribed(args.recordings / "arctic/slt", args.output / "slt_transcribed")


if __name__ == "__main__":
    main()
