"""Writes Whisper's transcript of each LibriSpeech clip that has none, as JSON by the clip's name.

python -m tools.build.readers.transcribe CLIPS OUTPUT.json
"""

import json
import sys
from pathlib import Path

from tf_tts.audio.recordings import read_audio
from tf_tts.data.cues import text_of
from tf_tts.data.recognition.recognizer import RATE, Recognizer
from tools.build.readers.librispeech import training_clips

if __name__ == "__main__":
    recognizer = Recognizer("base", "en")
    texts = {
        clip.path.stem: text_of(recognizer(read_audio(clip.path, RATE, 30)[0]))
        for clip in training_clips(Path(sys.argv[1]))
        if not clip.text
    }
    Path(sys.argv[2]).write_text(json.dumps(texts, indent=0), encoding="utf-8")
