"""The packs of Spanish, French, Italian, Portuguese and German."""

import json
import re

import numpy as np
import pytest
from wyoming.info import Describe, Info
from wyoming.tts import Synthesize, SynthesizeVoice

from tests.books import write_epub
from tests.servers import assert_is_speech, audio_of, exchange, running
from tests.support import assert_alike, run
from tf_tts import UserError, load_voice
from tf_tts.backends.litert.model import concurrent_calls
from tf_tts.loading import can_run
from tf_tts.packs.finding import VoiceChoice
from tf_tts.packs.given_voices import paths_by_name
from tf_tts.packs.optional import OPTIONAL_PACKS
from tf_tts.runtime.live import arriving_text
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speech import join
from tf_tts.serving.voices import VoiceTable
from tf_tts.text.front_end import Segment

TEXTS = {
    "de": "Dr. Roth zahlt z. B. 27,50 € für 1 Stunde. Kommst du mit?",
    "es": "El Sr. Gil vende 21 casas. ¿Vienes mañana?",
    "fr": "M. Dupont part le 1er mai. « Vous venez ? »",
    "it": "Il dott. Rossi aspetta 1 ora. Vieni domani?",
    "pt": "A Dra. Lima tem 2 filhas. Você vem amanhã?",
}


@pytest.mark.parametrize("code", TEXTS)
def test_every_word_has_a_time_and_a_stream_equals_the_whole(code, install, caplog):
    install(code)
    for name in OPTIONAL_PACKS[code].voices:
        whole = (voice := load_voice(name)).synthesize(TEXTS[code])
        assert " ".join(word.text for word in whole.words) == TEXTS[code] and len(voice.sentences(TEXTS[code])) == 2
        times = [time for word in whole.words for time in (word.start, word.end)]
        assert times == sorted(times) and min(word.end - word.start for word in whole.words) > 0.02
        assert_alike(join(voice.stream(TEXTS[code])), whole, 0.01)
    assert not caplog.text


@pytest.mark.parametrize("code", TEXTS)
def test_text_that_arrives_a_letter_at_a_time_is_read_as_the_whole(code, install):
    install(code)
    engine, options, text = load_voice(language=code)._engine, SynthesisOptions(), f"{TEXTS[code]} {TEXTS[code]}"
    arriving, parts = arriving_text(engine, options, 9999), []
    for letter in text:
        arriving.add(letter)
        parts += arriving.take().parts
    said = [part.text for part in (*parts, *arriving.finish().parts) if isinstance(part, Segment)]
    assert parts and said == [segment.text for segment in engine.read(text, options).segments]


def test_a_language_chooses_its_first_voice(install, capsys):
    install("es", "pt")
    for tag, name in {"es": "lucia", "ES_mx": "lucia", "pt-PT": "beatriz", "en": "kore", "en-GB": "emma"}.items():
        assert np.array_equal(*(each.synthesize("No.").audio for each in (load_voice(language=tag), load_voice(name))))
    run("synthesize", "--list_voices")
    listed = [line.split()[:2] for line in capsys.readouterr().out.splitlines()]
    assert listed[-4:] == [["lucia", "es-ES"], ["diego", "es-ES"], ["beatriz", "pt-BR"], ["rafael", "pt-BR"]]
    run("synthesize", "--language=es", "--voice=diego", "--text=21 casas", "--show_text")
    assert capsys.readouterr().out.splitlines()[0] == "veintiuna casas"


def test_a_region_decides_how_numbers_are_written(install, capsys):
    install("es")
    for flags in (["--language=es-MX", "--text=$1,500"], ['--text=<speak xml:lang="es-MX">$1,500</speak>']):
        run("synthesize", *flags, "--show_text")
        assert capsys.readouterr().out.splitlines()[0] == "mil quinientos pesos"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--language=fr", "pip install .*voices/fr"),
        ("--language=nl", "train one with --language=nl"),
        ("--language=Spanish", "must be a language's code"),
        ("--language=es --voice=john", "--voice=john speaks en-US"),
        ("--voice=es", "lucia, diego"),
    ],
)
def test_what_cannot_be_had_is_refused_with_the_remedy(flags, message, capsys):
    run("synthesize", *flags.split(), "--text=Hola", "--show_text", status=2)
    assert re.search(message, capsys.readouterr().err)


def test_a_book_is_read_in_its_language_and_refused_without_the_pack(install, tmp_path, capsys, caplog):
    body = '<p>Hay 21 casas.</p><p lang="en">It has 2.</p><p lang="fr">Il y en a 3.</p><p lang="fr">Oui.</p>'
    book = write_epub(tmp_path / "a.epub", pages={"a.xhtml": body}, contents={}, language="es")
    run("synthesize", f"--text_file={book}", f"--output={tmp_path / 'a.wav'}", status=2)
    assert "voices/es" in capsys.readouterr().err and not (tmp_path / "a.wav").exists()
    install("es")
    run("synthesize", f"--text_file={book}", f"--output={tmp_path / 'a.wav'}", "--show_text")
    assert capsys.readouterr().out.splitlines()[:6:2] == ["Hay veintiuna casas.", "It has two.", "Il y en a tres."]
    assert "A passage is in French" in caplog.text and "voices/fr" in caplog.text


def test_the_default_voice_leaves_ssml_to_its_language_and_a_chosen_one_does_not(install, tmp_path):
    install("de")
    (lexicon := tmp_path / "words.txt").write_text("ja Y AA1")
    ssml = '<speak xml:lang="de-DE">Ja, bitte.</speak>'
    for voice, expected in ((load_voice(lexicon=lexicon), "kerstin"), (load_voice("kore"), "kore")):
        assert np.array_equal(voice.synthesize(ssml).audio, load_voice(expected).synthesize("Ja, bitte.").audio)
    with pytest.raises(UserError, match="voices/it"):
        load_voice().stream('<speak xml:lang="it">Sì.</speak>')


def test_a_server_offers_each_installed_language_and_chooses_by_it(install):
    install("es", "de")
    names = [name for name in paths_by_name([]) if name in ("kore", "lucia", "diego", "kerstin")]
    with concurrent_calls(2):
        voices = VoiceTable({name: VoiceChoice(name).find(can_run) for name in names}, VoiceChoice(reference=True))
    voices.warm_up()
    with running(voices=voices) as server:
        offered = {
            each.name: each.languages for each in Info.from_event(exchange(server, Describe(), "info")[0]).tts[0].voices
        }
        assert {"es", "es-ES", "es-MX", "es_AR"} < set(offered["diego"]) and {"de-AT", "de-CH"} < set(
            offered["kerstin"]
        )
        heard = audio_of(exchange(server, Synthesize("Hay 21 casas.", SynthesizeVoice(language="es-MX")), "audio-stop"))
        assert_is_speech(np.frombuffer(heard, "<i2"), "lucia", "Hay 21 casas.")
        request = {"model": "tts-1", "voice": "alloy", "response_format": "pcm", "sample_rate": 22050}
        _, heard = server.ask("/v1/audio/speech", request | {"input": '<speak xml:lang="de">Ja.</speak>'})
        assert_is_speech(np.frombuffer(heard, "<i2"), "kerstin", "Ja.")
        status, refusal = server.ask("/api/speech", {"text": '<speak xml:lang="fr">Oui.</speak>'})
        assert status == 400 and "`pip install ./voices/fr`" in json.loads(refusal)["error"]["message"]
