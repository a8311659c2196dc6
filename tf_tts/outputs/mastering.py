"""What `--loudness` and `--mastering` ask of the files: their level, their format, and the quiet at their ends."""

import dataclasses

from tf_tts.audio.formats import FORMATS, AudioFormat
from tf_tts.audio.leveling import Level
from tf_tts.dependencies import import_extra
from tf_tts.errors import UserError
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.settings import Settings, setting

TRUE_PEAK = -1.0  # dBTP
ACX_SECONDS, ACX_RATE = 120 * 60, 44_100
ACX_MARGINS = (0.55, 1.25)  # seconds. A voice adds a little quiet of its own
# ACX takes an RMS from -23 to -18 dB, and peaks under -3 dB. LAME lowers both by a quarter of a decibel at this rate.
_ACX_LEVEL = Level(loudness=-19.75, ceiling=-3.5, rms=(-22.0, -18.5))
_ACX_FORMAT = AudioFormat("mp3", "libmp3lame", (ACX_RATE,), bit_rate=192_000)
# Coding noise adds to the peaks: up to 4 dB at the usual bit rates, and under 2 dB with these.
_LOSSY = {
    FORMATS["mp3"]: FORMATS["mp3"]._replace(compression=0.0),
    FORMATS["ogg"]: FORMATS["ogg"]._replace(compression=0.1),
    **{FORMATS[name]: FORMATS[name]._replace(bit_rate=96_000) for name in ("opus", "aac", "m4a", "m4b")},
}
_LOSSY_HEADROOM = 2.25  # decibels
_LOSSLESS_HEADROOM = 0.5  # for the limiter's own ramps, a telephone's coarse steps, and the differences between meters


@dataclasses.dataclass(frozen=True)
class Mastering(Settings):
    loudness: float | None = setting(
        None, f"The level of each chapter and voice in LUFS, with true peaks under {TRUE_PEAK:g} dB.", low=-40, high=-12
    )
    mastering: str | None = setting(None, "Write each chapter as Audible's ACX asks.", choices=("acx",))

    def __bool__(self) -> bool:
        return self.loudness is not None or self.is_acx

    @property
    def is_acx(self) -> bool:
        return self.mastering == "acx"

    def check(self) -> None:
        if self.is_acx and self.loudness is not None:
            self.refuse("loudness", "cannot go with --mastering=acx, which sets the level; leave one out")

    def options_for(self, options: SynthesisOptions) -> SynthesisOptions:
        """Refuses those that conflict. ACX's rate is left to the encoder, since all else is quicker at the voice's."""
        if self and options.volume:
            flag = "--mastering" if self.is_acx else "--loudness"
            raise UserError(f"--volume does nothing with {flag}, which sets the level. Leave one out.")
        if self.is_acx and options.sample_rate not in (None, ACX_RATE):
            raise UserError(f"--mastering=acx writes {ACX_RATE} Hz. Leave out --sample_rate={options.sample_rate}.")
        return dataclasses.replace(options, sample_rate=None) if self.is_acx else options

    def format_for(self, kind: AudioFormat) -> AudioFormat:
        """How a file of this type is encoded."""
        if not self.is_acx:
            return _LOSSY.get(kind, kind) if self else kind
        if kind != FORMATS["mp3"]:
            raise UserError("--mastering=acx writes MP3 files. Give --output_dir=FOLDER, and no other format.")
        import_extra("av", "media", "--mastering=acx")
        return _ACX_FORMAT

    def level_for(self, kind: AudioFormat) -> Level:
        if self.loudness is None:
            return _ACX_LEVEL
        return Level(self.loudness, TRUE_PEAK - (_LOSSY_HEADROOM if kind in _LOSSY else _LOSSLESS_HEADROOM))
