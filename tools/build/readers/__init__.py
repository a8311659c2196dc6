"""The corpora of many people, from which the speaker encoder and the cloning voice learn."""
