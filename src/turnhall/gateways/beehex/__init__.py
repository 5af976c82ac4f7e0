"""The BeeHex gateway: REST on one port, and a WebSocket on the next."""

from turnhall.gateways import web
from turnhall.gateways.beehex.auth import Auth
from turnhall.gateways.beehex.player import BeeHexClient
from turnhall.gateways.beehex.rest import rest
from turnhall.gateways.gateway import Gateway
from turnhall.gateways.ports import listen_twice


async def start(gateway: Gateway) -> str:
    pair = listen_twice(gateway.name, gateway.host, gateway.port)
    first, second = map(gateway.stack.enter_context, pair)
    auth = Auth(gateway)
    await gateway.serve(auth.in_front_of(rest(auth)), first, logins=("/login", "/register"))
    await gateway.serve(web.sockets(gateway, "/", BeeHexClient, identify=auth.identify), second)
    return f"{gateway.address('http', first)} and {gateway.address('ws', second)}"
