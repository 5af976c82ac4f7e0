"""Which certificates are trusted when the server connects to another."""

import ssl

import httpx


def trusting_context() -> ssl.SSLContext:
    """Trust the public authorities, the system's, and any in `SSL_CERT_FILE`.

    Left to itself, httpx ignores the system's, and lets that file replace the public ones.
    Each caller needs its own context, since httpx changes the one that it is given.
    """
    context = httpx.create_ssl_context(trust_env=False)
    context.load_default_certs()
    return context
