import logging
import os

import filelock
import pytest

from tf_tts.cli.process import collect_less_often

collect_less_often()
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.update(AWS_EC2_METADATA_DISABLED="true", NO_GCE_CHECK="true", CUDA_VISIBLE_DEVICES="")
for name in [name for name in os.environ if name.startswith(("TF_CONFIG", "SLURM_"))]:
    del os.environ[name]

from tests import support  # noqa: E402
from tests.optional_packs import PREFIX, install_packs  # noqa: E402
from tf_tts.packs import installed  # noqa: E402
from tf_tts.packs.optional import PACK_OF_VOICE  # noqa: E402

if not support.LIGHT:
    import tensorflow as tf

    from tests import toy  # noqa: F401  (importing the toy adds it to the catalog)
    from tests.untrained import FLOWS, untrained
    from tf_tts.audio.settings import AudioSettings
    from tf_tts.models.stored import write_models

    # Devices are fixed by the first op, and some tests train on two replicas in this process.
    tf.config.set_logical_device_configuration(
        tf.config.list_physical_devices("CPU")[0], [tf.config.LogicalDeviceConfiguration()] * 2
    )
logging.getLogger("tf_tts").setLevel(logging.INFO)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need. Given the development data too, it takes any skip for a failure."""
    report = yield
    if report.skipped and os.environ.get("TF_TTS_NO_SKIPS") and support.SHARED.parent.is_dir():
        report.outcome, report.longrepr = "failed", f"May not be skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """Makes a folder once for all of pytest's worker processes."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def make(name, fill):
        with filelock.FileLock(base / f"{name}.lock"):
            if not (base / f"{name}.done").exists():
                fill(base / name)
                (base / f"{name}.done").touch()
        return base / name

    return make


@pytest.fixture(autouse=True, scope="session")
def without_the_checkouts_packs():
    """tools/quickstart may have installed some here. A test adds those that it wants."""
    found = installed._entry_points
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            installed,
            "_entry_points",
            lambda role: {k: v for k, v in found(role).items() if k not in PACK_OF_VOICE or v.startswith(PREFIX)},
        )
        yield


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Takes the folders of packs under voices/."""
    support.require_modules("babel", "unicode_rbnf", "espeakng_loader")
    monkeypatch.syspath_prepend(site := tmp_path / "site")
    return lambda *folders: install_packs(site, folders)


@pytest.fixture(params=["litert", "tensorflow"], scope="session")
def backend(request):
    if support.LIGHT and request.param == "tensorflow":
        pytest.skip("needs the full install")
    return request.param


@pytest.fixture(scope="session")
def corpus(shared_folder):
    return shared_folder("corpus", support.write_corpus)


@pytest.fixture(scope="session")
def data(corpus, shared_folder):
    flags = [f"--corpus={corpus}", "--validation_share=0.2"]
    return shared_folder("data", lambda folder: support.run("prepare", *flags, f"--data_dir={folder}"))


@pytest.fixture(scope="session")
def trained(data, shared_folder):
    """A queue of a tiny Tacotron and a tiny WaveGlow, trained with XLA, validation and samples."""
    flags = "--model=tacotron2,waveglow --jit --samples=1 --eval_every=2 --max_steps=4 --waveglow.max_steps=3"
    flags = [*support.TACOTRON, *support.WAVEGLOW, *flags.split(), "--buckets=1"]
    return shared_folder("trained", lambda folder: support.train(data, folder, *flags))


@pytest.fixture(scope="session")
def export(shared_folder):
    """A SavedModel of the bundled voice, with a tiny WaveGlow and a user's pronunciation."""

    def fill(folder):
        (folder / "exports/7").mkdir(parents=True)
        (folder / "mine.txt").write_text("cat D AO1 G")
        write_models(
            [untrained("waveglow", audio=AudioSettings(), **FLOWS | {"flows": 1}, whiten=True)], str(folder / "vocoder")
        )
        flags = [f"--vocoder={folder / 'vocoder'}", f"--lexicon={folder / 'mine.txt'}"]
        support.run("export", "--voice=bundled", f"--export_dir={folder / 'exports'}", *flags)
        assert sorted(path.name for path in (folder / "exports").iterdir()) == ["7", "8"]

    return shared_folder("export", fill) / "exports/8"


@pytest.fixture(scope="session")
def saved_model(export):
    return tf.saved_model.load(str(export))
