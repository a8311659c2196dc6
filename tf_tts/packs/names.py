"""The names of built-in packs that the code refers to."""

BUNDLED = "bundled"  # the name of a voice, of a vocoder and of an encoder
DEFAULT_VOICES = ("kore", BUNDLED)  # the first that fits any vocoder or data that is named
NEAREST = "nearest"  # as an --init_from
CLONING = "cloning"  # the voice that speaks if there is a reference, and no other is named
MULTILINGUAL_MODEL = "multilingual"  # which every language's pack holds
AVERAGE = "average"  # who such a voice is with no reference

GRIFFIN_LIM, HARMONIC = UNTRAINED_VOCODERS = ("griffin_lim", "harmonic")
SOURCE_FILTER = "source_filter"
NAMED_VOCODERS = (*UNTRAINED_VOCODERS, SOURCE_FILTER)  # those that a voice's settings can name
