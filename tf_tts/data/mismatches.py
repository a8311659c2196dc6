"""Having a recogniser check the transcripts of prepared data."""

import logging

import tqdm

from tf_tts.audio.recordings import resample
from tf_tts.data import report, writing
from tf_tts.data.prepared import PreparedData
from tf_tts.data.recognition.checking import check_transcripts
from tf_tts.data.recognition.recognizer import RATE, Recognizer
from tf_tts.data.recognition.transcription import LONGEST_SECONDS, Journal
from tf_tts.errors import first_lines

log = logging.getLogger(__name__)


def report_mismatches(data: PreparedData, recognizer: Recognizer) -> None:
    """Names them, worst first, in the log and the reports. The clips stay, since the recogniser errs too."""
    data.require_for_voice(every_clip=False)
    entries, own = [entry for entry in data.entries() if entry.text], writing.own_files(data.folder, "--data_dir")
    clips = (resample(data.read(entry)["audio"].numpy(), data.audio.sample_rate, RATE) for entry in entries)
    journal = Journal(own)
    checked = check_transcripts(recognizer, [entry.text for entry in entries], clips, journal)
    results = list(zip(entries, tqdm.tqdm(checked, "check", len(entries), unit="clip", disable=None), strict=True))
    ranked = sorted(
        ((found.match, entry.id, str(found)) for entry, found in results if found and found.match),
        key=lambda each: -each[0],
    )
    data.manifest["mismatches"] = lines = [f"{name} may not say its transcript: {how}" for _, name, how in ranked]
    report.write(own, data)
    journal.remove()
    if unchecked := sum(found is None for _, found in results):
        log.warning("%d clip(s) of over %d s could not be checked.", unchecked, LONGEST_SECONDS)
    if lines:
        log.warning(
            "%d of %d transcripts are flagged. %s has all:%s",
            len(lines),
            len(entries),
            data.path(writing.REPORT),
            first_lines(lines),
        )
    else:
        log.info("The recogniser hears each transcript in its clip.")
