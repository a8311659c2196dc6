"""The speakers of the English and the multilingual model, and who teaches each."""

from typing import NamedTuple

_LANGUAGES = {"a": "en-US", "b": "en-GB", "e": "es-ES", "f": "fr-FR", "i": "it-IT", "p": "pt-BR"}


class TeacherVoice(NamedTuple):
    teacher: str  # Kokoro's name, which starts with the language and the gender
    manner: str
    share: int = 1  # of the corpus
    own_name: str = ""  # if not the teacher's

    @property
    def name(self) -> str:
        return self.own_name or self.teacher.partition("_")[2]

    @property
    def language(self) -> str:
        return _LANGUAGES[self.teacher[0]]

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
# Kokoro's Spanish and Portuguese voices are noisy, and share their timbres. Half of a cleaner one's mends both.
OTHER_LANGUAGES = (
    TeacherVoice("ef_dora+if_sara", "A Spanish woman", own_name="lucia"),
    TeacherVoice("em_alex+im_nicola", "A Spanish man", own_name="diego"),
    TeacherVoice("ff_siwis", "A French woman", own_name="camille"),
    TeacherVoice("if_sara", "An Italian woman", own_name="giulia"),
    TeacherVoice("im_nicola", "An Italian man", own_name="marco"),
    TeacherVoice("pf_dora+ff_siwis", "A Brazilian woman", own_name="beatriz"),
    TeacherVoice("pm_alex+am_michael", "A Brazilian man", own_name="rafael"),
)
