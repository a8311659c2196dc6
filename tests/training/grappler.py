"""TensorFlow's graph optimiser, which is nearly half the cost of a tiny run, and changes only its rounding.

Each model trains with it on in at least one test, and each export is served with it on.
"""

import contextlib

import pytest
import tensorflow as tf


@contextlib.contextmanager
def grappler(*, on):
    was_off = tf.config.optimizer.get_experimental_options().get("disable_meta_optimizer", False)
    tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": not on})
    try:
        yield
    finally:
        tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": was_off})


@pytest.fixture(autouse=True)
def without_grappler():
    """Applies to each test of a module that imports it, but not to fixtures of a wider scope."""
    with grappler(on=False):
        yield
