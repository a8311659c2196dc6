"""One small object in a store, with compare-and-swap where the store has conditional writes."""

import contextlib
import os
from collections.abc import Iterator
from typing import NamedTuple

from tf_tts.dependencies import import_extra
from tf_tts.store import storage

_CONFLICTS = ("PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey")


class Version(NamedTuple):
    content: bytes
    etag: str = ""


class StoredObject:
    """In any store that `tf.io.gfile` reaches, which has no conditional write. A failure is an `OSError`."""

    def __init__(self, path: str) -> None:
        self.path = path

    def read(self) -> Version | None:
        try:
            with storage.open_file(self.path, "rb") as file:
                return Version(file.read())
        except FileNotFoundError:
            return None

    def write(self, content: bytes, over: Version | None) -> bool:
        """Returns False if the store refuses, since what it holds is no longer `over`."""
        storage.write_bytes(self.path, content)
        return True

    def remove(self) -> None:
        storage.remove(self.path)

    def checks_conditions(self, present: Version) -> bool:
        """Finds out by writing the object again as it is, under a true condition and under false ones."""
        return False


class S3Object(StoredObject):
    """Through boto3, since tensorflow-io cannot send `If-Match` or `If-None-Match`."""

    def __init__(self, path: str, timeout: float) -> None:
        super().__init__(path)
        boto3, config, self._errors = (
            import_extra(module, "io", path) for module in ("boto3", "botocore.config", "botocore.exceptions")
        )
        bucket, _, key = path.removeprefix("s3://").partition("/")
        self._place, self._conditional = {"Bucket": bucket, "Key": key}, True
        # These are tensorflow-io's variables and its way of addressing, so that both reach the same store.
        endpoint = os.environ.get("S3_ENDPOINT") or None
        with self._as_os_errors():
            self._client = boto3.Session().client(
                "s3",
                region_name=os.environ.get("AWS_REGION") or None,
                endpoint_url=f"https://{endpoint}" if endpoint and "://" not in endpoint else endpoint,
                verify=os.environ.get("S3_VERIFY_SSL") != "0" and (os.environ.get("S3_CA_FILE") or None),
                config=config.Config(
                    s3={"addressing_style": "path"},
                    ignore_configured_endpoint_urls=True,
                    proxies={},
                    connect_timeout=timeout,
                    read_timeout=timeout,
                    retries={"mode": "standard", "total_max_attempts": 2},
                    request_checksum_calculation="when_required",  # many stores other than AWS refuse the default
                ),
            )

    def read(self) -> Version | None:
        with self._as_os_errors():
            try:
                reply = self._client.get_object(**self._place)
            except self._client.exceptions.NoSuchKey:
                return None
            return Version(reply["Body"].read(), reply["ETag"])

    def write(self, content: bytes, over: Version | None) -> bool:
        condition = {"IfMatch": over.etag} if over else {"IfNoneMatch": "*"}
        with self._as_os_errors():
            try:
                self._client.put_object(**self._place, Body=content, **(condition if self._conditional else {}))
            except self._errors.ClientError as error:
                code = error.response["Error"].get("Code")
                # Some stores refuse every If-Match, even a true one.
                misjudged = code == "PreconditionFailed" and over is not None and self.read() == over
                if code in _CONFLICTS and not misjudged:
                    return False
                if not (misjudged or code == "NotImplemented") or not self._conditional:
                    raise
                self._conditional = False
                return self.write(content, over)
        return True

    def remove(self) -> None:
        with self._as_os_errors():
            self._client.delete_object(**self._place)

    def checks_conditions(self, present: Version) -> bool:
        self.write(present.content, present)
        return not any(self.write(present.content, over) for over in (None, Version(b"", f'"{"0" * 32}"')))

    @contextlib.contextmanager
    def _as_os_errors(self) -> Iterator[None]:
        try:
            yield
        except (self._errors.BotoCoreError, self._errors.ClientError, ValueError) as error:
            raise OSError(f"{self.path}: {error}") from error


def open_object(path: str, timeout: float) -> StoredObject:
    """`timeout` is in seconds, for one request."""
    storage.require_support(path)
    return S3Object(path, timeout) if path.startswith("s3://") else StoredObject(path)
