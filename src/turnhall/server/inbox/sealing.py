"""Sign for the site (RFC 8292), and encrypt for one browser (RFC 8291).

The libraries are slow to load, so they are imported when first used. Call these on a thread.
"""

from base64 import urlsafe_b64encode
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from joserfc.jwk import ECKey

# A signature lasts two periods, and is used for one. Apple asks that it is not made often.
_PERIOD = 6 * 3600


def base64url(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")


def new_key() -> str:
    from joserfc.jwk import ECKey

    return ECKey.generate_key("P-256").as_pem(private=True).decode()


def public_key(pem: str) -> str:
    """The site's public key, as a browser's `applicationServerKey`."""
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    key = _signer(pem).public_key
    return base64url(key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


def is_public_key(data: bytes) -> bool:
    from cryptography.hazmat.primitives.asymmetric import ec

    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), data)
    except ValueError:
        return False
    return len(data) == 65


def authorization(pem: str, origin: str, host: str, now: float) -> str:
    """The header that tells the push service at `origin` that this is the site at `host`."""
    contact = f"https://{host if '.' in host else 'localhost'}"
    return _signed(pem, origin, contact, (int(now) // _PERIOD + 2) * _PERIOD)


def encrypt(message: bytes, public_key: bytes, secret: bytes) -> bytes:
    import http_ece
    from cryptography.hazmat.primitives.asymmetric import ec

    ours = ec.generate_private_key(ec.SECP256R1())
    return bytes(http_ece.encrypt(message, private_key=ours, dh=public_key, auth_secret=secret))


@lru_cache(256)
def _signed(pem: str, origin: str, contact: str, expires: int) -> str:
    from joserfc import jwt

    token = jwt.encode(
        {"alg": "ES256"}, {"aud": origin, "sub": contact, "exp": expires}, _signer(pem)
    )
    return f"vapid t={token}, k={public_key(pem)}"


@lru_cache(2)
def _signer(pem: str) -> "ECKey":
    from joserfc.jwk import ECKey

    return ECKey.import_key(pem)
