"""What to evaluate. This module loads without TensorFlow."""

import dataclasses

from tf_tts.settings import Settings, setting


@dataclasses.dataclass(frozen=True)
class EvaluationSettings(Settings):
    split: str = setting("validation,test", "Some of train, validation and test, joined by commas.")
    clips: int = setting(20, "Clips from each split; 0 for all of them.", low=0)
    recognizer: str = setting("", "A Whisper model for WER: a folder, or a hub name such as openai/whisper-base.")

    @property
    def splits(self) -> list[str]:
        return list(dict.fromkeys(name.strip() for name in self.split.split(",")))

    def check(self) -> None:
        if set(self.splits) - {"train", "validation", "test"}:
            self.refuse("split", "must be some of train, validation and test, joined by commas")
