"""S3, as moto plays it."""

import contextlib
import io
import logging
import os
import threading

import boto3
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server
from werkzeug.wsgi import get_input_stream

BUCKET = "voices"


class Store:
    def __init__(self, host):
        self.before_request = lambda request: None  # may change the WSGI request, wait, or return a reply
        self._moto, self._turn = DomainDispatcherApplication(create_backend_app), threading.Lock()
        self.server = make_server(host, 0, self._respond, threaded=True)
        endpoint = f"http://{host}:{self.server.port}"
        self.variables = {"S3_ENDPOINT": endpoint, "AWS_REGION": "us-east-1", "AWS_EC2_METADATA_DISABLED": "true"}
        self.variables |= {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test"}
        # It sends a command to this server.
        self.environment = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")} | self.variables
        keys = {"aws_access_key_id": "a", "aws_secret_access_key": "b", "config": boto3.session.Config(proxies={})}
        self.client = boto3.client("s3", "us-east-1", endpoint_url=endpoint, **keys)

    def _respond(self, request, start):
        reply = self.before_request(request) or self._moto
        request["wsgi.input"] = io.BytesIO(get_input_stream(request).read())  # or a lost sender would keep its turn
        with self._turn:  # or moto could let another write in between a condition's check and its write
            return list(reply(request, start))

    def objects(self, prefix):
        """Each one's ETag, by its key."""
        listing = self.client.list_objects_v2(Bucket=BUCKET, Prefix=prefix)
        return {item["Key"]: item["ETag"] for item in listing.get("Contents", [])}

    def read(self, key):
        return self.client.get_object(Bucket=BUCKET, Key=key)["Body"].read()

    def write(self, key, content):
        self.client.put_object(Bucket=BUCKET, Key=key, Body=content)


@contextlib.contextmanager
def serving(host="127.0.0.1"):
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    store = Store(host)
    threading.Thread(target=store.server.serve_forever, args=[0.05], daemon=True).start()
    try:
        store.client.create_bucket(Bucket=BUCKET)
        yield store
    finally:
        store.server.shutdown()
        store.server.server_close()
