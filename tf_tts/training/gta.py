"""Teacher-forced mels, so that a vocoder can learn from what a voice will really give it."""

import hashlib
import logging
from collections.abc import Iterator

import tqdm

from tf_tts.audio.files import to_pcm
from tf_tts.data import writing
from tf_tts.data.prepared import PreparedData, file_names
from tf_tts.data.records import Clip
from tf_tts.errors import UserError
from tf_tts.models.stored import load
from tf_tts.packs.pack import Pack
from tf_tts.store import storage
from tf_tts.store.arrays import npy_bytes, read_npy
from tf_tts.training.cluster import Cluster
from tf_tts.training.forcing import BatchForcer
from tf_tts.training.settings import LaunchOptions

log = logging.getLogger(__name__)

# Real-Time-Voice-Cloning's names.
MELS, AUDIO, LISTING = "mels_gta", "audio", "synthesized.txt"


def write_gta(data_dir: str, output_dir: str, pack: Pack, devices: LaunchOptions, batch_size: int) -> None:
    """Writes prepared data whose mels are the voice's. Clips that an interrupted call finished are kept."""
    cluster = Cluster.on_this_machine(devices)
    data, voice = PreparedData(data_dir), load(pack)
    data.require_audio(voice.card.audio, "--voice")
    data.require_for_voice(every_clip=False)
    fingerprint = hashlib.sha256((data.identity + voice.digest).encode()).hexdigest()
    if _fingerprint_in(output_dir) not in ("", fingerprint):
        raise UserError(f"--output_dir={output_dir} holds other data, or another voice's mels. Name a new folder.")
    if PreparedData.exists(output_dir):
        log.info("%s is up to date.", output_dir)
        return
    own = writing.begin(output_dir, "--output_dir", fingerprint)
    _write_arrays(data, BatchForcer(voice, data, cluster), output_dir, batch_size)
    rows: list[str] = []
    content = writing.write_records(own, _with_predicted_mels(data, output_dir, rows), data.audio)
    assert content  # prepared data always has a clip to train on
    own.write(LISTING, "".join(rows).encode())
    manifest = {"settings": data.settings.to_json(), "corpus_fingerprint": fingerprint, "teacher_forced": True}
    writing.finish(own, {**manifest, **content})
    log.info("Wrote %d clips. Train a vocoder on them with --data_dir=%s", len(rows), output_dir)


def _fingerprint_in(folder: str) -> str:
    if PreparedData.exists(folder):
        return PreparedData(folder).manifest["corpus_fingerprint"]
    return writing.started_with(folder)


def _path(folder: str, part: str, name: str) -> str:
    return storage.join(folder, part, f"{'mel' if part == MELS else 'audio'}-{name}.npy")


def _write_arrays(data: PreparedData, forcer: BatchForcer, folder: str, batch_size: int) -> None:
    """Each clip's audio and then its mel, in batches of like lengths. The batches are the same after a restart."""
    for part in (MELS, AUDIO):
        storage.makedirs(storage.join(folder, part))
    named = sorted(zip(data.entries(), file_names(data.entries()), strict=True), key=lambda pair: -pair[0].frames)
    for start in tqdm.trange(0, len(named), batch_size, desc="gta", unit="batch", disable=None):
        entries, names = zip(*named[start : start + batch_size], strict=True)
        if not (pending := {name for name in names if not storage.exists(_path(folder, MELS, name))}):
            continue
        clips = [data.read(entry) for entry in entries]
        predicted = iter(forcer([(entry, clip) for entry, clip in zip(entries, clips, strict=True) if entry.text]))
        for entry, name, clip in zip(entries, names, clips, strict=True):
            # Clips with no text keep their own mels, and so keep a vocoder good for other voices.
            mel = next(predicted) if entry.text else clip["mel"].numpy()
            if name in pending:
                storage.write_bytes(_path(folder, AUDIO, name), npy_bytes(clip["audio"].numpy()))
                storage.write_bytes(_path(folder, MELS, name), npy_bytes(mel))


def _with_predicted_mels(data: PreparedData, folder: str, rows: list[str]) -> Iterator[tuple[str, Clip]]:
    """Yields each clip with its split, and adds its line of the listing to `rows`."""
    for entry, name in zip(data.entries(), file_names(data.entries()), strict=True):
        clip, mel = data.read(entry), read_npy(_path(folder, MELS, name))
        audio, text = clip["audio"].numpy(), " ".join(entry.text.replace("|", " ").split())
        rows.append(f"audio-{name}.npy|mel-{name}.npy|embed-{name}.npy|{len(audio)}|{len(mel)}|{text}\n")
        transcript = clip["transcript"].numpy().decode()
        yield (
            entry.split,
            Clip(entry.id, entry.speaker, entry.text, transcript, to_pcm(audio), mel, clip["embedding"].numpy()),
        )
