"""Starting a voice from the multilingual model."""

import numpy as np
import pytest

from tests.stored import read_card, read_weights
from tests.support import train, write_corpus
from tf_tts import load_voice

pytestmark = pytest.mark.slow


def started(tmp_path, language, texts, *flags):
    corpus = write_corpus(tmp_path / "in", texts)
    flags = [f"--corpus={corpus}", f"--language={language}", "--validation_share=0", "--max_steps=1", *flags]
    return str(train(tmp_path / "data", tmp_path / "run", "--preset=duration_finetune", "--batch_size=2", *flags))


def test_a_language_with_a_pack_starts_from_its_voice_and_keeps_all_of_its_sounds(install, tmp_path, caplog):
    install("es")
    text = read_card(started(tmp_path, "es", ["Sí.", "Hay 2.", "No."])).text
    assert "nearest voice is lucia" in caplog.text or "nearest voice is diego" in caplog.text
    assert (text.language, text.settings.units, text.symbols) == ("es-ES", "espeak", read_card("diego").text.symbols)
    assert load_voice(tmp_path / "run").synthesize("El niño llega a las 3.").words[-1].text == "3."


def test_another_language_starts_each_new_sound_from_the_nearest(install, tmp_path):
    install("multilingual")
    folder = started(tmp_path, "nl", ["Wie?", "Water.", "Ja."])

    def row(voice, symbol):
        return read_weights(voice)["encoder/embedding"][read_card(voice).text.symbols.index(symbol)]

    assert read_card(folder).text.language == "nl" and np.array_equal(row(folder, "ʋ"), row("multilingual", "v"))


def test_a_borrowed_voice_has_one_speakers_timing_and_anothers_timbre(install):
    install("fr")
    her, him = (load_voice(name).synthesize("Bonjour, comment vas-tu ?") for name in ("camille", "julien"))
    assert her.words == him.words and np.abs(her.mel - him.mel).mean() > 0.3


def test_without_the_pack_it_says_how_to_get_it(tmp_path, caplog):
    assert read_card(started(tmp_path, "it", ["Sì.", "No.", "Ciao."])).text.settings.units == "letters"
    assert "voices/it" in caplog.text
