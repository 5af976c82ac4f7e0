"""The route that Prometheus reads."""

import asyncio
from contextlib import suppress

from litestar import Response, get
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from turnhall.protocol.refusal import Refusal
from turnhall.server.http.routes import HttpRequest, site_of
from turnhall.store.play.directory import count_parked


@get("/metrics")
async def metrics(request: HttpRequest) -> Response[bytes]:
    site = site_of(request)
    # The other figures matter most when the database does not answer.
    with suppress(Refusal, TimeoutError):
        site.metrics.parked.set(await asyncio.wait_for(site.database.read(count_parked), 1))
    text = generate_latest(site.metrics.registry)
    return Response(text, headers={"content-type": CONTENT_TYPE_LATEST})
