"""The multilingual model's speakers who are mixed from others, after training."""

import dataclasses
from typing import NamedTuple

import numpy as np

from tf_tts.models.stored import StoredModel
from tf_tts.packs.card import NamedVoice
from tf_tts.packs.one_speaker import BY_SPEAKER


class BorrowedVoice(NamedTuple):
    """A man for a language that has none to learn from."""

    reading: str  # the speaker whose sounds, pace and intonation it has
    timbre: str  # and the one whose decoder, mean mel and pitch
    voice: NamedVoice


_SOURCE = "His timbre is learned from synthetic speech (Kokoro's) in another language."
BORROWED = {
    "julien": BorrowedVoice("camille", "diego", NamedVoice("fr-FR", "male", f"A French man. {_SOURCE}")),
    "lukas": BorrowedVoice("kerstin", "marco", NamedVoice("de-DE", "male", f"A German man. {_SOURCE}")),
}

# kerstin's recordings are dull, and her breaths come out as a buzz. This much of a clean speaker mends both.
_RECORDED, _CLEAN, _CLEAN_SHARE = "kerstin", "lucia", 0.35


def with_mixed_speakers(model: StoredModel) -> StoredModel:
    """Any other model, or one that has them, stays as it is."""
    names = model.card.speakers.names
    if not {_RECORDED, _CLEAN} <= set(names) or BORROWED.keys() & set(names):
        return model
    for name in BORROWED:
        model = _with_borrowed_voice(model, name)
    recorded, clean = names.index(_RECORDED), names.index(_CLEAN)
    for rows in (model.weights["speakers/table"], model.weights["speakers/means"][:, :-1]):  # she keeps her pitch
        rows[recorded] += _CLEAN_SHARE * (rows[clean] - rows[recorded])
    return model


def _with_borrowed_voice(model: StoredModel, name: str) -> StoredModel:
    """Speakers' vectors gain one place, which only this one sets, and only the decoder reads."""
    speakers, weights = model.card.speakers, dict(model.weights)
    reading, timbre = (speakers.names.index(each) for each in BORROWED[name][:2])
    table, means = weights["speakers/table"], weights["speakers/means"]
    for key in (key for key in weights if key.endswith(BY_SPEAKER) or key == "speakers/projection/kernel"):
        change = (table[timbre] - table[reading]) @ weights[key] * key.startswith("decoder/")
        weights[key] = np.vstack([weights[key], change])
    weights["speakers/table"] = np.vstack([np.pad(table, [(0, 0), (0, 1)]), np.append(table[reading], np.float32(1))])
    weights["speakers/means"] = np.vstack([means, means[timbre]])
    speakers = dataclasses.replace(speakers, names=(*speakers.names, name), size=speakers.size + 1)
    settings = dataclasses.replace(model.card.settings, speaker_dim=speakers.size)
    card = dataclasses.replace(model.card, speakers=speakers, settings=settings)
    return dataclasses.replace(model, card=card, weights=weights)
