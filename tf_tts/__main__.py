"""`tf-tts NAME` and `python -m tf_tts NAME`, which both run `python -m tf_tts.NAME`."""

import runpy
import sys

COMMANDS = {
    "synthesize": "Speak text or a document, into files or through the speakers",
    "serve": "Serve voices to OpenAI clients, Home Assistant and a web page",
    "speech_dispatcher": "Offer voices to Linux's screen readers and browsers",
    "clone": "Make a voice from a short clip of someone",
    "cut": "Cut long recordings into clips, and transcribe them",
    "prepare": "Turn clips and their transcripts into training data",
    "train": "Train a voice, a vocoder or a speaker encoder",
    "evaluate": "Measure a voice or a vocoder on held-out clips",
    "export": "Write a voice as a .zip pack, a SavedModel or LiteRT models",
    "checkpoint": "Show or strip a run, or import NVIDIA's checkpoints",
    "embed": "Embed speakers, or compare two clips",
    "gta": "Write a voice's teacher-forced mels, to train a vocoder on",
    "tune": "Search for training settings",
}


def main() -> None:
    name = sys.argv[1] if sys.argv[1:] else "--help"
    if name in ("-h", "--help", "--helpfull"):
        lines = "".join(f"\n  {command:19}{purpose}" for command, purpose in COMMANDS.items())
        print(f"Usage: tf-tts COMMAND [--FLAG=VALUE]...\n{lines}\n\n`tf-tts COMMAND --help` lists a command's flags.")
    elif name in COMMANDS:
        del sys.argv[1]
        runpy.run_module(f"tf_tts.{name}", run_name="__main__", alter_sys=True)
    else:
        print(f"error: There is no command {name!r}. Begin with one of: {', '.join(COMMANDS)}.", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
