"""Cards, weights and markers, on a disk or in an object store. A local path needs no TensorFlow."""
