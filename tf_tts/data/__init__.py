"""From a corpus to TFRecords, and from TFRecords to batches."""
