"""The output module: it answers the daemon's commands for as long as the daemon runs."""

import logging
import re
from collections.abc import Mapping
from concurrent.futures import Executor, ThreadPoolExecutor

from tf_tts.desktop import daemon_config
from tf_tts.desktop.delivery import Delivery
from tf_tts.desktop.events import events_of
from tf_tts.desktop.protocol import PAUSED, STOPPED, Connection
from tf_tts.desktop.settings import ClientSettings
from tf_tts.desktop.voices import DEFAULT_TYPE, Voices
from tf_tts.packs.finding import VoiceChoice
from tf_tts.text.languages import language_for
from tf_tts.text.tags import closeness, stated_language

_MESSAGES = ("SPEAK", "CHAR", "KEY", "SOUND_ICON")
# When the daemon resumes plain text from its start, it takes the tag that it had added for a part of the text.
_STRAY_TAG = re.compile(r"(?<=^<speak>)(?:&lt;speak&gt;| speak )")
_LONE_SPACE = re.compile(r"(?:<[^<>]*>)* (?:<[^<>]*>)*")


def run_module(paths: Mapping[str, str], choice: VoiceChoice) -> None:
    """Talks to the daemon on standard input and output. With no `paths`, it offers all the voices that are listed."""
    connection = Connection.on_standard_streams()
    logging.getLogger("tf_tts").setLevel(logging.ERROR)  # the other packages' warnings quote the text
    logging.getLogger("tf_tts.desktop").setLevel(logging.INFO)
    # With two threads, a message does not wait for the rest of a model's call for one that was stopped.
    with ThreadPoolExecutor(2) as synthesis:
        module = Module(connection, Voices(paths, choice), synthesis, drops_marks=daemon_config.drops_marks())
        module.run()


class Module:
    def __init__(self, connection: Connection, voices: Voices, synthesis: Executor, *, drops_marks: bool) -> None:
        """`drops_marks` is whether the daemon puts spaces for marks, as it may in any language that is stated."""
        self._connection, self._voices, self._synthesis, self._drops_marks = connection, voices, synthesis, drops_marks
        self._settings, self._may_resume_at_start = ClientSettings(), False
        self._delivery: Delivery | None = None

    def run(self) -> None:
        try:
            for line in self._connection.lines():
                if line == "QUIT":
                    self._stop()
                    self._connection.send("210 OK QUIT")
                    return
                self._answer(*line.partition(" ")[::2])
            if self._delivery:
                self._delivery.wait()
        finally:
            self._stop()

    def _answer(self, command: str, arguments: str) -> None:
        send, read_block = self._connection.send, self._connection.read_block
        if command in _MESSAGES:
            self._stop()
            send("202 OK RECEIVING MESSAGE")
            self._speak(command, "\n".join(read_block()))
        elif command in ("STOP", "PAUSE"):  # which get no reply
            if self._delivery:
                self._delivery.interrupt(STOPPED if command == "STOP" else PAUSED)
        elif command == "SET":
            send("203 OK RECEIVING SETTINGS")
            self._settings = self._settings.updated(read_block())
            send("203 OK SETTINGS RECEIVED")
        elif command == "INIT":
            self._synthesis.submit(self._warm_up)  # not before the reply, for which the whole daemon waits
            send("299-tf_tts is ready.", "299 OK LOADED SUCCESSFULLY")
        elif command == "AUDIO":
            send("207 OK RECEIVING AUDIO SETTINGS")
            through_daemon = "audio_output_method=server" in read_block()
            send("203 OK AUDIO INITIALIZED" if through_daemon else "300 ERR NEEDS SPEECH DISPATCHER 0.11 OR LATER")
        elif command == "LOGLEVEL":  # the log has only faults, at any level
            send("207 OK RECEIVING LOGLEVEL SETTINGS")
            read_block()
            send("203 OK LOGLEVEL SET")
        elif command == "DEBUG":
            send(f"200 OK DEBUGGING {arguments.partition(' ')[0]}")
        elif command == "LIST":
            self._list_voices(*arguments.split()[1:2])
        else:
            send("300 ERR UNKNOWN COMMAND")

    def _list_voices(self, language: str = "") -> None:
        """From version 0.12, the daemon may ask for those of one language."""
        least = bool(language) + ("-" in language)
        voices = [voice for voice in self._voices.listed if closeness(language, voice.language) >= least]
        rows = [f"200-{voice.name}\t{voice.language}\tnone" for voice in voices]
        self._connection.send(*rows, "200 OK VOICE LIST SENT" if rows else "304 CANT LIST VOICES")

    def _speak(self, command: str, text: str) -> None:
        if self._may_resume_at_start and _STRAY_TAG.search(text):
            text, self._may_resume_at_start = _STRAY_TAG.sub("", text), False
        self._connection.send("200 OK SPEAKING")
        may_drop = command == "SPEAK" and self._drops_marks and stated_language(self._settings.language)
        if may_drop and _LONE_SPACE.fullmatch(text):
            text = ""  # to say "space" for what was a question mark would mislead
        events = events_of(command, text, self._settings, self._voices)
        self._delivery = Delivery(self._connection, events, self._synthesis)

    def _stop(self) -> None:
        if self._delivery:
            self._delivery.interrupt(STOPPED)
            self._delivery.wait()
            self._may_resume_at_start |= self._delivery.paused_at_start
            self._delivery = None

    def _warm_up(self) -> None:
        """Loads all that a first message would wait for."""
        settings = ClientSettings(voice=DEFAULT_TYPE)
        language = self._voices.engine(self._voices.choose(settings)).front_end.language
        for text in (*language_for(language).warm_up_texts, "a"):
            next(events_of("SPEAK", text, settings, self._voices), None)
