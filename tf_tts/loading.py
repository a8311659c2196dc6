"""From packs to an engine. LiteRT runs a pack that has graphs, and TensorFlow one that has only weights."""

import dataclasses
import logging
import os

from tf_tts.backends.litert import model as litert
from tf_tts.backends.litert import voice as litert_voice
from tf_tts.dependencies import import_tensorflow, is_installed
from tf_tts.errors import UserError
from tf_tts.packs.card import Role
from tf_tts.packs.finding import VoiceChoice, find, named
from tf_tts.packs.listing import voice_cards
from tf_tts.packs.optional import remedy_for
from tf_tts.packs.pack import Pack
from tf_tts.runtime.casting import ListedVoice, OtherVoices, best_voice
from tf_tts.runtime.embedder import Embedder
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.once import once
from tf_tts.runtime.protocols import Vocoder
from tf_tts.store.storage import PathLike
from tf_tts.text.symbols import ENGLISH, without_region
from tf_tts.text.tags import closeness, stated_language

log = logging.getLogger(__name__)


def load_chosen(choice: VoiceChoice, language: str | None, *, jit: bool) -> Engine:
    others = named_voices(choice.lexicon, jit=jit)
    return as_chosen(load_engine(find_voice(choice, language), jit=jit, others=others), choice, language)


def find_voice(choice: VoiceChoice, language: str | None) -> Pack:
    """`language` is --language: it chooses the voice if none is named, and must fit one that is."""
    if language is None:
        return choice.find(can_run)
    if not (tag := stated_language(language)):
        raise UserError(f"--language={language} must be a language's code, such as de or pt-BR.")
    if choice.voice is None and not choice.reference and not (choice.vocoder and without_region(tag) == ENGLISH):
        if not (best := best_voice(listed_voices(), tag)):
            raise UserError(f"No installed voice speaks --language={language}. {remedy_for(tag)}")
        return choice.complete(
            dataclasses.replace(named(str(best.name), Role.VOICE)[0], checkpoint=choice.checkpoint), can_run
        )
    voice = choice.find(can_run)
    assert voice.card.text
    if not closeness(tag, own := voice.card.text.language):
        flag = "--reference clones in" if choice.voice is None else f"--voice={choice.voice} speaks"
        raise UserError(f"{flag} {own}, and not --language={language}. Leave one of them out.")
    return voice


def as_chosen(engine: Engine, choice: VoiceChoice, language: str | None) -> Engine:
    is_default = language is None and choice.leaves_voice_open
    return dataclasses.replace(engine, language=stated_language(language or ""), is_default=is_default)


def runs_on_litert(pack: Pack) -> bool:
    return pack.card.graphs is not None and (litert.is_available() or not pack.has_weights)


def can_run(pack: Pack) -> bool:
    return litert.is_available() if runs_on_litert(pack) else is_installed("tensorflow")


def load_engine(voice: Pack, *, jit: bool = True, others: OtherVoices[Engine] | None = None) -> Engine:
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
    return dataclasses.replace(engine, others=others, gender=voice.card.gender)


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


def listed_voices() -> list[ListedVoice]:
    return [ListedVoice(name, card.text.language, card.gender) for name, card in voice_cards() if card.text]


def named_voices(lexicon: PathLike | None, *, jit: bool) -> OtherVoices[Engine]:
    """Those that are built in or installed, or that a user names for dialogue. Each is loaded when it is asked for."""

    def load(name: str) -> Engine:
        listed = named(name, Role.VOICE)
        voice = listed[0] if listed else find(name, Role.VOICE, usable=can_run, flag="--dialogue_voice")
        return load_engine(
            VoiceChoice(lexicon=lexicon if voice.takes_lexicon else None).complete(voice, can_run), jit=jit
        )

    return OtherVoices(once(listed_voices), once(load), remedy_for)


def warn_of_idle_gpu(device: str, *packs: Pack | None) -> None:
    used = [pack for pack in packs if pack]
    if device.startswith("gpu") and all(map(runs_on_litert, used)):
        log.warning("--device is for runs and SavedModels. LiteRT runs %s, on the CPU.", os.path.basename(used[0].path))
