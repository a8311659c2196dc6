"""The speakers of the built-in model, and who teaches each."""

from typing import NamedTuple


class TeacherVoice(NamedTuple):
    teacher: str  # Kokoro's name, which starts with the accent and the gender
    manner: str
    share: int = 1  # of the corpus

    @property
    def name(self) -> str:
        return self.teacher.partition("_")[2]

    @property
    def language(self) -> str:
        return {"a": "en-US", "b": "en-GB"}[self.teacher[0]]

    @property
    def gender(self) -> str:
        return {"f": "female", "m": "male"}[self.teacher[1]]

    @property
    def description(self) -> str:
        return f"{self.manner}. Learned from synthetic speech (Kokoro's)."


VOICES = (
    TeacherVoice("af_heart", "An American woman", share=2),
    TeacherVoice("af_kore", "An American woman with a low voice", share=2),
    TeacherVoice("af_sarah", "An American woman"),
    TeacherVoice("am_michael", "An American man with a low voice", share=2),
    TeacherVoice("am_eric", "An American man with a high voice"),
    TeacherVoice("am_puck", "An American man"),
    TeacherVoice("bf_emma", "A British woman"),
    TeacherVoice("bf_isabella", "A British woman with a high voice"),
    TeacherVoice("bf_lily", "A British woman"),
    TeacherVoice("bm_george", "A British man"),
    TeacherVoice("bm_daniel", "A British man"),
    TeacherVoice("bm_fable", "A British man"),
)
