"""From packs to an engine. LiteRT runs a pack that has graphs, and TensorFlow one that has only weights."""

import dataclasses
import logging
import numbers
import os
from collections.abc import Callable

import numpy as np

from tf_tts.backends.litert import model as litert
from tf_tts.backends.litert import voice as litert_voice
from tf_tts.dependencies import import_tensorflow, is_installed
from tf_tts.packs.card import Role
from tf_tts.packs.finding import VoiceChoice, named
from tf_tts.packs.listing import voice_cards
from tf_tts.packs.pack import Pack
from tf_tts.runtime.embedder import Embedder
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.once import once
from tf_tts.runtime.options import require_type
from tf_tts.runtime.protocols import Vocoder
from tf_tts.runtime.voice import Voice
from tf_tts.store.storage import PathLike

log = logging.getLogger(__name__)


def load_voice(
    path: PathLike | None = None,
    *,
    vocoder: PathLike | None = None,
    checkpoint: str | int = "latest",
    lexicon: PathLike | None = None,
    jit: bool = True,
) -> Voice:
    """Loads a voice by its name, or a run, an export, a .zip pack or "hf://OWNER/REPO"; by default, "kore".

    The default voice also takes a `reference`, and then speaks as the person in that clip.
    `vocoder` is a run, an export, "source_filter", "bundled", "harmonic" or "griffin_lim"; by default, the voice's own.
    `checkpoint` is "latest", "best" or a step. `lexicon` is a file with a word and its ARPAbet on each line.
    `jit` compiles the decoder with XLA, where TensorFlow runs it.
    """
    for name, value in (("path", path), ("vocoder", vocoder), ("lexicon", lexicon)):
        require_type(name, value, (str, os.PathLike, type(None)), "a path, as a string or a Path")
    require_type("checkpoint", checkpoint, (str, numbers.Integral), '"latest", "best" or a step')
    require_type("jit", jit, (numbers.Integral, np.bool_), "True or False")
    choice, others = VoiceChoice(path, vocoder, checkpoint, lexicon), named_voices(lexicon, jit=bool(jit))

    def load(choice: VoiceChoice) -> Engine:
        return load_engine(choice.find(can_run), jit=bool(jit), other_voice=others)

    return Voice(load(choice), once(lambda: load(choice._replace(reference=True))) if path is None else None)


def runs_on_litert(pack: Pack) -> bool:
    return pack.card.graphs is not None and (litert.is_available() or not pack.has_weights)


def can_run(pack: Pack) -> bool:
    return litert.is_available() if runs_on_litert(pack) else is_installed("tensorflow")


def load_engine(
    voice: Pack, *, jit: bool = True, other_voice: Callable[[str], Engine | None] = Engine.other_voice
) -> Engine:
    """For what `VoiceChoice.find` gives."""
    assert voice.vocoder
    if runs_on_litert(voice):
        engine = litert_voice.make_engine(voice, load_vocoder(voice.vocoder, voice))
    else:
        import_tensorflow(f"{voice.path}, unlike a LiteRT export or a .zip pack,")
        from tf_tts.backends.tensorflow.voice import make_engine
        from tf_tts.models.stored import load

        model, vocoder = load(voice), load_vocoder(voice.vocoder, voice)
        engine = make_engine(model.card, model.graph(), vocoder, jit=jit, load_encoder=model.own_encoder)
    return dataclasses.replace(engine, other_voice=other_voice)


def load_vocoder(vocoder: Pack, voice: Pack | None) -> Vocoder:
    """It follows its voice to TensorFlow if it can, and so to a GPU."""
    if _vocodes_on_litert(vocoder, voice):
        return litert_voice.make_vocoder(vocoder)
    import_tensorflow(f"--vocoder={vocoder.path}, which has no LiteRT graphs for this voice,")
    from tf_tts.models.stored import load

    return load(vocoder).graph().vocoder()


def load_embedder(encoder: Pack) -> Embedder:
    if runs_on_litert(encoder):
        return litert_voice.make_embedder(encoder)
    import_tensorflow(f"--encoder={encoder.path}, which has no LiteRT graph,")
    from tf_tts.models.stored import load

    return load(encoder).graph().embedder()


def _vocodes_on_litert(vocoder: Pack, voice: Pack | None) -> bool:
    return runs_on_litert(vocoder) and (voice is None or runs_on_litert(voice) or not vocoder.has_weights)


def named_voices(lexicon: PathLike | None, *, jit: bool) -> Callable[[str], Engine | None]:
    """For SSML: the voice of that name, or the first of that gender, which is loaded when it is first asked for."""
    genders = once(lambda: {name: card.gender for name, card in voice_cards()})
    load = once(lambda name: load_engine(VoiceChoice(lexicon=lexicon).complete(named(name, Role.VOICE)[0]), jit=jit))
    return lambda wanted: next(
        (load(name) for name, gender in genders().items() if wanted.lower() in (name, gender)), None
    )


def warn_of_idle_gpu(device: str, *packs: Pack | None) -> None:
    used = [pack for pack in packs if pack]
    if device.startswith("gpu") and all(map(runs_on_litert, used)):
        log.warning("--device is for runs and SavedModels. LiteRT runs %s, on the CPU.", os.path.basename(used[0].path))
