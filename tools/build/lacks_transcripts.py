"""Exits 0 if the recordings at a path have no words yet. tools/quickstart then has them transcribed."""

import sys

from tf_tts.data.corpus import NoTranscripts, read_corpus
from tf_tts.errors import UserError


def lacks_transcripts(path: str) -> bool:
    try:
        return not any(utterance.text for utterance in read_corpus(path).utterances)
    except UserError as error:  # prepare will report any other
        return isinstance(error, NoTranscripts)


if __name__ == "__main__":
    sys.exit(not lacks_transcripts(sys.argv[1]))
