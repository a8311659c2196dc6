"""Writes held-out recordings, and their mels through a vocoder, as two folders for `tools.bench.score`.

python -m tools.bench.resynthesize OUT VOCODER CLIP...
"""

import sys
from pathlib import Path

import soundfile

import tf_tts
from tf_tts.audio import spectrogram
from tf_tts.audio.recordings import read_audio
from tf_tts.audio.settings import PRESETS

_MAX_SECONDS = 60


def main(output: Path, vocoder: str, clips: list[Path]) -> None:
    rate = soundfile.info(clips[0]).samplerate
    name, audio = ("bundled", PRESETS["16k"]) if rate <= 16000 else ("john", PRESETS["22k"])
    voice = tf_tts.load_voice(name, vocoder=vocoder)
    for folder in ("recordings", vocoder):
        (output / folder).mkdir(parents=True, exist_ok=True)
    for clip in clips:
        waveform, _ = read_audio(clip, audio.sample_rate, _MAX_SECONDS)
        soundfile.write(output / "recordings" / f"{clip.stem}.wav", waveform, audio.sample_rate)
        voice.vocode(spectrogram.log_mel(waveform, audio).numpy()).save(output / vocoder / f"{clip.stem}.wav")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2], [Path(each) for each in sys.argv[3:]])
