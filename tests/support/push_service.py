"""A push service on this machine, and browsers that subscribe to it.

They read what they are sent as RFC 8291 and RFC 8292 say, without the server's libraries.
"""

import json
import os
import re
import threading
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


class PushService(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.posts = defaultdict(list)
        # By path, the statuses, headers and any bodies to answer with. After those it answers 201.
        # With no status it hangs up.
        self.answers = defaultdict(list)
        self.is_awake = threading.Event()
        self.is_awake.set()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *error):
        self.is_awake.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A server that has given up on us hangs up."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.server.posts[self.path].append(SimpleNamespace(headers=self.headers, body=body))
        self.server.is_awake.wait()
        status, headers, *said = (self.server.answers[self.path] or [(201, {})]).pop(0)
        if status is None:
            return
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.writelines(said)

    def log_message(self, *_):
        pass


class Device:
    """One browser's subscription."""

    def __init__(self, service):
        self.key, self.secret = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        path = f"/send/{os.urandom(8).hex()}"
        self.endpoint = service.origin + path
        self.posts, self.answers = service.posts[path], service.answers[path]
        keys = {"p256dh": encoded(_point(self.key)), "auth": encoded(self.secret)}
        self.subscription = {"endpoint": self.endpoint, "keys": keys}

    @property
    def messages(self):
        return [json.loads(decrypt(post.body, self.key, self.secret)) for post in self.posts]


def decrypt(body, key, secret):
    salt, sender, record = body[:16], body[21 : 21 + body[20]], body[21 + body[20] :]
    assert len(record) <= int.from_bytes(body[16:20]), "it must be one record"
    shared = key.exchange(ec.ECDH(), _public_key(sender))
    seed = HKDF(SHA256(), 32, secret, b"WebPush: info\0" + _point(key) + sender).derive(shared)
    cipher = AESGCM(HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(seed))
    nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(seed)
    padded = cipher.decrypt(nonce, record, None).rstrip(b"\0")
    assert padded[-1] == 2
    return padded[:-1]


def verified(authorization):
    """The key and the claims of a VAPID header. Raises if its signature is wrong."""
    token, key = re.fullmatch(r"vapid t=(\S+), ?k=(\S+)", authorization).groups()
    signed, _, signature = token.rpartition(".")
    numbers = decoded(signature)
    assert len(numbers) == 64
    der = encode_dss_signature(int.from_bytes(numbers[:32]), int.from_bytes(numbers[32:]))
    _public_key(decoded(key)).verify(der, signed.encode(), ec.ECDSA(SHA256()))
    header, claims = (json.loads(decoded(part)) for part in signed.split("."))
    assert header["alg"] == "ES256"
    return key, claims


def encoded(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def decoded(text):
    return urlsafe_b64decode(text + "==")


def _point(key):
    return key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def _public_key(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
