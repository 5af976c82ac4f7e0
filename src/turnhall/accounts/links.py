"""The secrets in mailed links, and in the cookie of a browser that is away at a provider."""

import secrets
from hashlib import sha256


def new_secret() -> str:
    return secrets.token_hex(20)


def hash_secret(secret: str, purpose: str = "store") -> bytes:
    """Hash a secret. The hash for one purpose reveals nothing of those for others."""
    return sha256(f"{purpose} {secret.strip()}".encode(errors="replace")).digest()
