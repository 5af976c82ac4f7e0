"""BeeHex: REST on one port, and a WebSocket on the next."""

from turnhall.gateways import web
from turnhall.gateways.beehex.door import Door
from turnhall.gateways.beehex.player import BeeHexClient
from turnhall.gateways.beehex.rest import rest
from turnhall.gateways.gateway import Gateway
from turnhall.gateways.ports import listen_twice


async def start(gateway: Gateway) -> str:
    pair = listen_twice(gateway.name, gateway.host, gateway.port)
    first, second = map(gateway.stack.enter_context, pair)
    door = Door(gateway)
    await gateway.serve(door.in_front_of(rest(door)), first, logins=("/login", "/register"))
    await gateway.serve(web.sockets(gateway, "/", BeeHexClient, identify=door.identify), second)
    return f"{gateway.address('http', first)} and {gateway.address('ws', second)}"
