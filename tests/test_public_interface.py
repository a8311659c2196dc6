"""The names that the user docs show. A change to one needs an upgrade step in the changelog.

Stored formats are opened in test_formats.py.
"""

import dataclasses
import inspect
import re

import pytest

import tf_tts
from tests.support import ROOT, command_module
from tf_tts.backends.litert.model import load
from tf_tts.cli.flagfiles import preset_names
from tf_tts.models.catalog import CATALOG
from tf_tts.packs.files import PackFiles
from tf_tts.packs.installed import BUILT_IN
from tf_tts.runtime.options import SynthesisOptions

CALLS = {
    "load_voice": "(path=None, *, language=None, vocoder=None, checkpoint='latest', lexicon=None, jit=True)",
    "Voice.synthesize": "(self, text, **options)",
    "Voice.stream": "(self, text, **options)",
    "Voice.astream": "(self, text, **options)",
    "Voice.vocode": "(self, mel, **options)",
    "Voice.write": "(self, text, path, *, output_format=None, loudness=None, mastering=None, title=None, author=None, "
    "cover=None, timestamps=(), encoding=None, **options)",
    "load_document": "(path, *, chapters=None)",
    "Voice.sentences": "(self, text)",
    "Speech": "(audio, sample_rate, mel, alignments=(), truncated=False, words=(), dropped=(), voice=None)",
    "Speech.save": "(self, path, *, encoding=None)",
    "Speech.to_bytes": "(self, encoding='pcm')",
    "Word": "(text, start, end)",
}
OPTIONS = {
    "seed": 0, "speaker": None, "reference": None, "speaking_rate": 1.0, "sentence_pause": 0.25, "prenet_dropout": None,
    "stop_threshold": 0.5, "max_frames": None, "attention_window": None, "split_sentences": True, "sigma": None,
    "denoise": None, "sample_rate": None,
}  # fmt: skip
AUDIO = "audio:float32 lengths:int32 sample_rate:int32 status:int32"
CONTROLS = "seed:int64 speaker:string sigma:float32 pitch:float32 volume:float32"
SIGNATURES = {
    "serving_default": ("text:string", AUDIO),
    "speak_adjusted": (f"text:string {CONTROLS}", AUDIO),
    "speak_wav": ("text:string", "wav_bytes:string status:int32"),
    "speak_padded_symbols": (f"symbols:string symbol_lengths:int32 {CONTROLS}", f"{AUDIO} mel:float32 frames:int32"),
    "vocode": ("mel:float32 frames:int32", AUDIO),
}  # `clone`, `serve_phonemes` and an encoder's own are called by name where a test makes such an export
LITERT_INPUTS = {
    "voice/bundled": {"encoder": "ids", "decoder": "keep window memory_* state_*", "postnet": "frames"},
    "voice/john": {"encoder": "ids emphasis unfinished", "decoder": "rows"},
    "voice/english": {"encoder": "ids speaker emphasis unfinished", "decoder": "rows speaker"},
    "voice/cloning": {"encoder": "ids speaker emphasis unfinished", "decoder": "rows speaker", "analyser": "waveform"},
    "encoder/bundled": {"speaker_encoder": "waveform"},
    "vocoder/source_filter-22k": {
        "pitch": "mel",
        "waveform": "mel pitch hz cycles noise",
        "correction": "mel texture audio",
    },
    "vocoder/harmonic-16k": {"waveform": "mel noise pitch_ratio"},
    "vocoder/griffin_lim-16k": {"magnitudes": "mel", "waveform": "linear phase"},
    "vocoder/bundled": {"pitch": "mel", "flows": "mel noise pitch hz cycles", "waveform": "mel signal denoise"},
}


def test_the_public_names():
    names = {getattr(tf_tts, name).__name__ for name in tf_tts.__all__}
    assert names == set(tf_tts.__all__) >= {"Speech", "UserError", "Voice", "Word", "load_voice"}
    assert isinstance(tf_tts.Voice.sample_rate, property) and isinstance(tf_tts.Voice.speakers, property)
    assert OPTIONS.items() <= dataclasses.asdict(SynthesisOptions()).items()


@pytest.mark.parametrize("name", CALLS)
def test_the_calls(name):
    owner, _, method = name.partition(".")
    signature = inspect.signature(getattr(getattr(tf_tts, owner), method) if method else getattr(tf_tts, owner))
    bare = [parameter.replace(annotation=parameter.empty) for parameter in signature.parameters.values()]
    assert str(inspect.Signature(bare)) == CALLS[name]


def test_the_flags():
    rows = [line.split() for line in (ROOT / "tests/public_flags.txt").read_text().splitlines() if line[0] != "#"]
    rows += [["tune", *row[1:]] for row in rows if row[0] == "train"]
    assert len({row[0] for row in rows}) == 13
    for command, kind, *names in rows:
        defined = command_module(command).COMMAND._definitions
        assert {name: defined[name][0].__name__ for name in names} == dict.fromkeys(names, kind)


def test_the_presets_models_and_extras():
    recipes = ("dtc", "speaker_encoder", "tacotron1", "tacotron2", "waveglow")
    assert {*recipes, *(f"{name}_small" for name in recipes), "waveglow_weixsong"} <= set(preset_names())
    assert set(recipes) <= set(CATALOG)
    extras = re.findall(
        r'^ +"(\w+)": [\[A-Z]', (ROOT / "setup.py").read_text().partition("extras_require")[2], re.MULTILINE
    )
    assert {"gpu", "io", "pesq", "espeak", "hub", "tune", "umap", "wer", "dev"} <= set(extras)


def test_the_saved_models_signatures(saved_model):
    def listed(specs):
        assert all(spec.shape[0] is None for spec in specs.values())
        return {f"{name}:{spec.dtype.name}" for name, spec in specs.items()}

    for name, (inputs, outputs) in SIGNATURES.items():
        signature = saved_model.signatures[name]
        assert listed(signature.structured_input_signature[1]) == set(inputs.split())
        assert listed(signature.structured_outputs) >= set(outputs.split())


@pytest.mark.parametrize("folder", LITERT_INPUTS)
def test_the_litert_models_inputs(folder):
    models = {path.stem: load(PackFiles(str(path.parent)), path.stem) for path in (BUILT_IN / folder).glob("*.tflite")}
    inputs = {name: {re.sub(r"\d+$", "*", each) for each in model.inputs} for name, model in models.items()}
    assert inputs == {name: set(listed.split()) for name, listed in LITERT_INPUTS[folder].items()}
