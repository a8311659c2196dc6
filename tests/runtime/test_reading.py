"""Text as people really give it to a voice."""

import io
import sys

import numpy as np
import pytest
import tensorflow as tf

from tests.stored import BUILT_IN_VOICES, read_card, read_weights
from tests.support import POSTNET_ONLY, TACOTRON, require_modules, run, train, write_corpus
from tests.text.english import parse
from tf_tts import UserError, load_voice
from tf_tts.data.prepared import PreparedData
from tf_tts.text.config import TextConfig
from tf_tts.text.espeak import to_ipa
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.text.ipa import NEAREST_ENGLISH
from tf_tts.text.settings import TextSettings
from tf_tts.text.symbols import PHONEMES, alphabet_of, make_symbols


def test_show_text_prints_the_words_and_their_sounds_with_a_users_own(tmp_path, capsys):
    (tmp_path / "mine.txt").write_text("\ufeff# mine\r\nSQL  S IY1 K W AH0 L\r\ntomato,t ah0 m aa1 t ow2\r\n")
    run("synthesize", "--text=Part 2\n\nSQL, FBI\nTomato {B IY1}", "--show_text", f"--lexicon={tmp_path / 'mine.txt'}")
    assert capsys.readouterr().out.splitlines() == [
        "Part two",
        "  {P AA1 R T} {T UW1}.",
        "{S IY1 K W AH0 L}, F B I {T AH0 M AA1 T OW2} {B IY1}",
        "  {S IY1 K W AH0 L}, {EH1 F} {B IY1} {AY1} {T AH0 M AA1 T OW2} {B IY1}.",
    ]


def test_the_date_order_reaches_speech_and_prepared_data(tmp_path, capsys):
    run("synthesize", "--text=On 3/4/2025.", "--show_text", "--date_order=dmy")
    assert capsys.readouterr().out.startswith("On the third of April twenty twenty-five.")
    voice = load_voice()
    assert (
        voice.pronounce("3/4/2025", date_order="dmy") == voice.pronounce("3 April 2025") != voice.pronounce("3/4/2025")
    )
    corpus = write_corpus(tmp_path / "in", ["On 3/4/25.", "Take 5 mg."])
    run("prepare", f"--corpus={corpus}", f"--data_dir={tmp_path / 'data'}", "--date_order=dmy")
    texts = {entry.text for entry in PreparedData(str(tmp_path / "data")).entries()}
    assert texts == {"On the third of April twenty-five.", "Take five milligrams."}


def test_headings_and_paragraphs_get_longer_pauses_and_rules_no_file(tmp_path):
    voice = load_voice()

    def pauses(text):
        lengths = [len(voice.synthesize(text, sentence_pause=pause).audio) for pause in (1.0, 0.0)]
        return round((lengths[0] - lengths[1]) / voice.sample_rate)

    assert [pauses(text) for text in ("Go. Stop.", "Go.\n\nStop.", "Go\n=====\nStop.")] == [1, 3, 4]
    run("synthesize", "--text=Go\n=====\nStop.", f"--output_dir={tmp_path}")
    assert [path.read_text() for path in sorted(tmp_path.glob("*.txt"))] == ["Go\n", "Stop.\n"]


@pytest.mark.parametrize("name", BUILT_IN_VOICES)
def test_a_hum_or_a_hush_sounds(name):
    voice = load_voice(name)
    for text in ("Hmm.", "Hmmmm...", "Mm.", "Shh!", "Psst.", "Pfft."):
        audio, window = voice.synthesize(text).audio, voice.sample_rate // 50
        levels = audio[: len(audio) // window * window].reshape(-1, window).std(axis=1)
        assert (levels > 0.01).sum() >= 7, text


def test_input_past_a_limit_is_refused(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"word " * 3_000_000)))
    run("synthesize", f"--output={tmp_path / 'a.wav'}", status=2)
    run("synthesize", f"--text={'word ' * 500}", f"--output={tmp_path / 'a.wav'}", "--plot=a.png", status=2)
    errors = capsys.readouterr().err
    assert "limit of 10,000,000 bytes" in errors and "at most 2,000" in errors and not list(tmp_path.iterdir())


def german(folder, *flags):
    corpus = write_corpus(folder / "in", ["Schön.", "Schon 3.", "Drei Äpfel.", "Ja."])
    flags = [f"--corpus={corpus}", "--language=de", "--validation_share=0", "--max_steps=1", *flags]
    return train(folder / "data", folder / "run", *TACOTRON, POSTNET_ONLY, *flags)


@pytest.mark.slow
def test_another_language_takes_its_alphabet_from_a_flag_and_has_its_digits_spelled(tmp_path):
    require_modules("babel", "unicode_rbnf")
    folder = german(tmp_path, "--text.alphabet=ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÜß")
    assert set("üßöo") <= set(read_card(str(folder)).text.symbols)
    voice = load_voice(folder)
    assert voice.sentences("Süß 7") == ["Süß sieben"]
    with pytest.raises(UserError, match="cannot read 你"):
        voice.synthesize("你")
    with pytest.raises(UserError, match="did not learn ARPAbet"):
        voice.synthesize("{AH0}")


def test_espeak_leaves_no_question_marks_for_sounds():
    require_modules("espeakng_loader")
    ipa = to_ipa("Wurde die Burg durchsucht???", "de")
    assert ipa.count("?") == 1 and ipa.endswith("?") and ipa.count("ʊ") >= 3


def test_kanji_are_refused_in_training_and_reported_in_speech(tmp_path, capsys):
    require_modules("espeakng_loader")
    corpus = write_corpus(tmp_path / "in", ["今日は。", "あした。", "はい。"])
    flags = [f"--corpus={corpus}", "--language=ja", "--model=duration", "--text.units=espeak", "--validation_share=0"]
    train(tmp_path / "data", tmp_path / "run", *flags, "--max_steps=1", status=2)
    assert "cannot read kanji, such as 今 日" in capsys.readouterr().err
    symbols = make_symbols(alphabet_of([to_ipa("はい", "ja")]))
    front_end = TextFrontEnd(TextConfig(TextSettings(units="espeak"), "ja", symbols, b""))
    read = parse("今日はい", front_end)
    assert read.unreadable == "今 日" and np.array_equal(read.segments[0].ids, parse("はい", front_end).segments[0].ids)
    assert "今" not in to_ipa("今天", "cmn")


@pytest.mark.slow
def test_espeaks_sounds_start_from_the_nearest_english_ones(tmp_path):
    require_modules("espeakng_loader")
    corpus = write_corpus(tmp_path / "in", ["Schön.", "Schon drei.", "Ja."])
    flags = "--preset=duration_finetune --init_from=john --language=de --text.units=espeak --max_steps=1 --batch_size=2"
    folder = train(tmp_path / "data", tmp_path / "run", f"--corpus={corpus}", "--validation_share=0", *flags.split())

    def row(voice, symbol):
        return read_weights(voice)["encoder/embedding"][read_card(voice).text.symbols.index(symbol)]

    for letter, phoneme in (("ʃ", "@SH"), ("j", "@Y")):
        assert np.array_equal(row(str(folder), letter), row("john", phoneme))
    assert {symbol[1:] for symbol in NEAREST_ENGLISH.values()} <= set(PHONEMES)


@pytest.mark.slow
def test_espeak_gives_phonemes_and_reads_numbers_in_the_language(tmp_path):
    require_modules("espeakng_loader")
    folder = german(tmp_path, "--text.units=espeak")
    assert {"ʃ", "ø"} <= set(read_card(str(folder)).text.symbols)
    voice = load_voice(folder)
    assert voice.sentences("Schon 3!") == voice.sentences("Schon drei!") != voice.sentences("Schön drei!")
    run("export", f"--voice={folder}", f"--export_dir={tmp_path / 'export'}")
    model = tf.saved_model.load(str(tmp_path / "export/1"))
    assert set(model.signatures) == {"serve_phonemes", "speak_padded_symbols", "vocode"}
    served = model.signatures["serve_phonemes"](tf.constant(voice.sentences("Ja.")))["audio"][0]
    np.testing.assert_allclose(served, voice.synthesize("Ja.").audio, atol=1e-4)
