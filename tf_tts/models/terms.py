"""The form in which every model reports its losses."""

from typing import NamedTuple

import tensorflow as tf


class Term(NamedTuple):
    """A sum, to be divided by the whole batch's count of `unit`, so that N replicas compute what one does."""

    total: tf.Tensor  # float32 scalar
    unit: str  # a key of the batch's counts, such as "frames"
    weight: float  # 0 for a figure that is only watched
    objective: str = ""  # `DISCRIMINATOR` if it trains a Task's discriminators; by default, it trains the model
