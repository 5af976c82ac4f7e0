"""Ask an OpenID Connect provider who someone is, by the authorization code flow with PKCE.

The state, the nonce and the PKCE verifier are all hashes of one secret in the browser's cookie.
"""

import asyncio
import logging
import secrets
import time
from base64 import urlsafe_b64encode
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from hashlib import sha256
from typing import Any, TypeVar
from urllib.parse import quote_plus, urlencode, urlsplit

import httpx
import msgspec
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import JWKRegistry, KeySet
from joserfc.jws import JWSRegistry
from msgspec import Struct

from turnhall.accounts.links import hash_secret
from turnhall.language import tr
from turnhall.protocol.refusal import Refusal
from turnhall.server.signin.settings import Oidc, is_loopback, is_safe_url
from turnhall.server.trust import trusting_context

T = TypeVar("T")

# For all that one request asks of the provider.
PATIENCE_SECONDS = 10.0
_DISCOVERY_SECONDS = 3600
_MOST_BYTES = 1 << 20
_SKEW_SECONDS = 120
# The library's limit has no room for a certificate in `x5c`.
_LONGEST_HEADER = 16_384
# Google says that its tokens may have either.
_OTHER_SPELLINGS = {"https://accounts.google.com": "accounts.google.com"}
# No `none`, and none with a shared secret.
_ALGORITHMS = [f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)]
_ALGORITHMS += ["EdDSA", "Ed25519"]
# What reading a provider's nonsense can raise.
_MALFORMED = ValueError, TypeError, LookupError

log = logging.getLogger(__name__)


class _Discovery(Struct):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    scopes_supported: tuple[str, ...] = ("profile",)
    token_endpoint_auth_methods_supported: tuple[str, ...] = ("client_secret_basic",)
    authorization_response_iss_parameter_supported: object = False


class _Tokens(Struct):
    id_token: str


class _UnknownClient(ValueError):
    """The provider does not accept the client's id and secret, as they were sent."""


class Provider:
    """It asks nothing until someone signs in, so the site starts while the provider is down."""

    def __init__(self, oidc: Oidc, site_url: str) -> None:
        self._oidc = oidc
        self.issuer, self.name = oidc.issuer, oidc.name
        self._redirect_uri = f"{site_url}/oidc/callback"
        is_local = is_loopback(urlsplit(oidc.issuer).hostname or "")
        self._http = httpx.AsyncClient(
            timeout=None,
            verify=trusting_context(),
            limits=httpx.Limits(max_connections=20),
            mounts={"http://": None} if is_local else None,
        )
        self._discovery: _Discovery | None = None
        self._discovered_at = 0.0

    async def close(self) -> None:
        await self._http.aclose()

    async def url_for(self, secret: str, *, ask_again: bool) -> str:
        """Where to send a browser. With `ask_again`, a session there does not skip the login."""
        async with self._asking():
            found = await self._discover()
        challenge = urlsafe_b64encode(sha256(_derived(secret, "verifier").encode()).digest())
        query = {
            "response_type": "code",
            "client_id": self._oidc.client_id,
            "redirect_uri": self._redirect_uri,
            "scope": "openid profile" if "profile" in found.scopes_supported else "openid",
            "state": _derived(secret, "state"),
            "nonce": _derived(secret, "nonce"),
            "code_challenge": challenge.decode().rstrip("="),
            "code_challenge_method": "S256",
        } | ({"prompt": "login"} if ask_again else {})
        endpoint = found.authorization_endpoint
        return endpoint + ("&" if "?" in endpoint else "?") + urlencode(query)

    def is_answer_to(self, secret: str, state: str, issuer: str | None) -> bool:
        """Whether a redirect is meant for the browser with this secret, and from our provider."""
        is_ours = issuer is None or issuer.rstrip("/") == self.issuer
        expected = _derived(secret, "state").encode()
        return is_ours and secrets.compare_digest(state.encode(errors="replace"), expected)

    async def identify(self, secret: str, code: str, issuer: str | None) -> tuple[str, str]:
        """Redeem a code. Returns who it is for, and a name to suggest to them."""
        async with self._asking():
            found = await self._discover()
            if found.authorization_response_iss_parameter_supported is True and issuer is None:
                raise ValueError("its answer lacks the `iss` that it promises (RFC 9207)")
            tokens = await self._redeem(found, secret, code)
            # Afresh each time, so that a new key is known and a withdrawn one is not.
            keys = _usable_keys(await self._fetch(dict, "GET", found.jwks_uri))
            claims = self._check(found, tokens.id_token, keys, secret)
        names = (claims.get(each) for each in ("preferred_username", "nickname", "given_name"))
        # An address is not for other players to see.
        name = next((each for each in names if isinstance(each, str) and "@" not in each), "")
        return claims["sub"], name

    async def _discover(self) -> _Discovery:
        if self._discovery and time.monotonic() < self._discovered_at + _DISCOVERY_SECONDS:
            return self._discovery
        url = f"{self.issuer}/.well-known/openid-configuration"
        found = await self._fetch(_Discovery, "GET", url)
        if found.issuer.rstrip("/") != self.issuer:
            raise ValueError(f"it calls its issuer {found.issuer!r}")
        endpoints = found.authorization_endpoint, found.token_endpoint, found.jwks_uri
        if not all(map(is_safe_url, endpoints)):
            raise ValueError("it names an endpoint that is not https")
        self._discovery, self._discovered_at = found, time.monotonic()
        return found

    async def _redeem(self, found: _Discovery, secret: str, code: str) -> _Tokens:
        client, client_secret = self._oidc.client_id, self._oidc.client_secret
        form = {
            "grant_type": "authorization_code",
            "code": code,
            "redirect_uri": self._redirect_uri,
            "code_verifier": _derived(secret, "verifier"),
        }
        post = partial(self._fetch, _Tokens, "POST", found.token_endpoint)
        if client_secret is None:
            return await post(data=form | {"client_id": client})
        methods = found.token_endpoint_auth_methods_supported
        if "client_secret_basic" in methods:
            try:
                return await post(data=form, auth=(quote_plus(client), quote_plus(client_secret)))
            except _UnknownClient:
                # Some list both ways but allow each client one, and some do not undo the quoting.
                if "client_secret_post" not in methods:
                    raise
        return await post(data=form | {"client_id": client, "client_secret": client_secret})

    def _check(self, found: _Discovery, token: str, keys: KeySet, secret: str) -> dict[str, Any]:
        """Validate an ID token, and return its claims."""
        client = self._oidc.client_id
        registry = JWSRegistry(algorithms=_ALGORITHMS, strict_check_header=False)
        registry.max_header_length = _LONGEST_HEADER
        issuers = [found.issuer, _OTHER_SPELLINGS.get(found.issuer, found.issuer)]
        claims = jwt.decode(token, keys, registry=registry).claims
        jwt.JWTClaimsRegistry(
            leeway=_SKEW_SECONDS,
            iss={"essential": True, "values": issuers},
            sub={"essential": True},
            aud={"essential": True, "value": client},
            exp={"essential": True},
            iat={"essential": True},
            nonce={"essential": True, "value": _derived(secret, "nonce")},
            azp={"essential": claims.get("aud") not in (client, [client]), "value": client},
        ).validate(claims)
        if len(claims["sub"]) > 255 or not claims["sub"].isprintable():
            raise ValueError("its subject is malformed")
        return claims

    async def _fetch(self, kind: type[T], method: str, url: str, **more: Any) -> T:
        body, headers = b"", {"accept": "application/json"}
        async with self._http.stream(method, url, headers=headers, **more) as reply:
            async for part in reply.aiter_bytes():
                if len(body := body + part) > _MOST_BYTES:
                    raise ValueError(f"{url} sent too much")
        if reply.status_code != 200:
            error = _error_in(body)
            is_unknown = reply.status_code == 401 or error == "invalid_client"
            fault = _UnknownClient if is_unknown else ValueError
            raise fault(f"{url} answered {reply.status_code} {error}".strip())
        return msgspec.json.decode(body, type=kind)

    @asynccontextmanager
    async def _asking(self) -> AsyncIterator[None]:
        """Limit the wait, and turn any failure into a line in the log and a `Refusal`."""
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                yield
        except (httpx.HTTPError, httpx.InvalidURL, JoseError, TimeoutError, *_MALFORMED) as error:
            cause = "it does not answer" if isinstance(error, TimeoutError) else repr(error)
            log.warning("Signing in with %s failed: %.300s", self.issuer, cause)
            message = tr(
                "Signing in with {provider} did not work. Try again in a moment.",
                provider=self.name,
            )
            raise Refusal("unavailable", message) from None


def _derived(secret: str, purpose: str) -> str:
    return hash_secret(secret, purpose).hex()


def _usable_keys(listed: dict[str, Any]) -> KeySet:
    """A provider's keys, less those that we cannot read, as RFC 7517 asks."""
    keys = []
    for key in listed.get("keys", ()):
        with suppress(JoseError, *_MALFORMED):
            keys.append(JWKRegistry.import_key(key))
    if not keys:
        raise ValueError("it publishes no key to check its signature with")
    return KeySet(keys)


def _error_in(body: bytes) -> str:
    """OAuth's code for an error. The description beside it may quote what was sent."""
    try:
        return f"{msgspec.json.decode(body)['error']:.40}"
    except _MALFORMED:
        return ""
