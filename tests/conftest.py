import logging
import os

import pytest

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.update(AWS_EC2_METADATA_DISABLED="true", NO_GCE_CHECK="true", CUDA_VISIBLE_DEVICES="")
os.environ.pop("TF_CONFIG", None)

import tensorflow as tf  # noqa: E402

from tests import support  # noqa: E402

# Devices are fixed by the first op, and some tests train on two replicas in this process.
tf.config.set_logical_device_configuration(
    tf.config.list_physical_devices("CPU")[0], [tf.config.LogicalDeviceConfiguration()] * 2
)
logging.getLogger("tf_tts").setLevel(logging.INFO)


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return support.write_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="session")
def data(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    support.run("prepare", f"--corpus={corpus}", f"--data_dir={folder}", "--validation_share=0.2")
    return folder


@pytest.fixture(scope="session")
def trained(data, tmp_path_factory):
    """A queue of a tiny Tacotron and a tiny WaveGlow, trained with XLA, validation and samples."""
    folder = tmp_path_factory.mktemp("trained")
    flags = "--model=tacotron2,waveglow --jit --samples=1 --eval_every=2 --max_steps=4 --waveglow.max_steps=3"
    support.train(data, folder, *support.TACOTRON, *support.WAVEGLOW, *flags.split(), "--buckets=1")
    return folder
