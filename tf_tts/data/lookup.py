"""Python mappings as tables that a graph can read."""

from collections.abc import Mapping
from typing import Any

import tensorflow as tf


def table(mapping: Mapping[str, Any], default: Any) -> tf.lookup.StaticHashTable:
    entries = mapping or {"": default}  # a table cannot be empty
    initializer = tf.lookup.KeyValueTensorInitializer(list(entries), list(entries.values()))
    return tf.lookup.StaticHashTable(initializer, default)
