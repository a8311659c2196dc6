"""What `clone` does: from a reference to a pack, and how like its speaker that is."""

import logging
from collections.abc import Sequence
from pathlib import Path

from tf_tts import loading
from tf_tts.audio.recordings import resample
from tf_tts.dependencies import import_tensorflow
from tf_tts.errors import UserError
from tf_tts.packs.finding import VoiceChoice
from tf_tts.runtime.embedder import Embedder
from tf_tts.runtime.reference import Reference, analyse
from tf_tts.runtime.speech import Speech
from tf_tts.runtime.synthesizer import Synthesizer

log = logging.getLogger(__name__)

_PROBE = "Each autumn, the judge would show both boys a huge book of maps. They thought of going far away one day."


def _likeness(speech: Speech, reference: Reference, embedder: Embedder) -> float:
    heard = resample(speech.audio, speech.sample_rate, embedder.sample_rate)
    return float(embedder.of_waveform(heard)[0] @ reference.embedding)


def clone(clips: Sequence[Path], output: str, choice: VoiceChoice) -> None:
    """A reference that will not do is refused before TensorFlow loads."""
    pack = choice.find()
    engine = loading.load_engine(pack)
    assert pack.card.text and pack.vocoder
    if not (engine.speakers.analyser and pack.card.text.settings.units == "phonemes"):
        raise UserError(f"--voice={pack.path} is not a voice of --preset=duration_cloning. Leave the flag out.")
    embedder = engine.speakers.embedder()
    reference = analyse(clips, embedder, engine.speakers.analyser)

    import_tensorflow("clone")
    from tf_tts.export.litert import export_zip
    from tf_tts.models.stored import load
    from tf_tts.training.adaptation import adapt

    voice = load(pack)
    adapted = adapt(voice, voice.graph(), reference)
    log.info("Writing %s.", output)
    export_zip(output, adapted, load(pack.vocoder), int8=False)
    cloned = Synthesizer(loading.load_chosen(VoiceChoice(output), None, jit=True))
    likeness = _likeness(cloned.synthesize(_PROBE), reference, embedder)
    log.info("Speak with it by: tf-tts synthesize --voice=%s", output)
    print(f"Likeness to the speaker: {likeness:.2f}.")
    print("By this encoder, two clips of one person score about 0.8, and those of two people under 0.4.")
