"""BeeHex's routes: accounts, the ranking and stored games."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated, Any, TypeVar
from urllib.parse import quote

import msgspec
from litestar import HttpMethod, Response
from litestar.handlers import HTTPRouteHandler
from msgspec import Meta, Struct

from turnhall.accounts.accounts import Caller
from turnhall.gateways import web
from turnhall.gateways.beehex.auth import HIDDEN_COOKIE, Auth
from turnhall.gateways.beehex.games import HEX, find_game, status_of, written
from turnhall.gateways.beehex.history import games_of
from turnhall.gateways.ports import App, bill_of
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.replies import Profile, Session
from turnhall.records.ratings import Rating
from turnhall.server.api import Call
from turnhall.server.api.accounts import ChangePassword
from turnhall.server.api.history import GetUser
from turnhall.server.guards.decoding import decode
from turnhall.server.http.identity import address_of
from turnhall.server.http.routes import HttpRequest
from turnhall.store.play.ranking import everyone_by_rating

T = TypeVar("T")

MAX_ROWS = 1000
_COOKIE_SECONDS = 30 * 86_400


class Credentials(Struct):
    username: str
    password: str


class Passwords(Struct):
    current_password: str
    new_password: str


class Rows(Struct):
    first: Annotated[int, Meta(ge=0, le=2**53)] = 0
    limit: Annotated[int, Meta(ge=0)] = 50


class User(Struct):
    id: str
    username: str
    mmr: int
    registration_date: int


def rest(auth: Auth) -> App:
    def route(
        method: str, path: str, answer: Callable[["Visit"], Awaitable[object]]
    ) -> HTTPRouteHandler:
        async def handle(request: HttpRequest) -> Response[Any]:
            visit = Visit(auth, request)
            auth.check_origin(request.scope)
            reply = await answer(visit)
            return reply if isinstance(reply, Response) else web.reply(reply)

        return HTTPRouteHandler(path, http_method=HttpMethod(method), status_code=200)(handle)

    return web.routes(
        [
            route("POST", "/register", Visit.register),
            route("POST", "/login", Visit.log_in),
            route("POST", "/me", Visit.me),
            route("POST", "/edit_password", Visit.edit_password),
            route("GET", "/get_user/{id:str}", Visit.user),
            route("GET", "/get_all_users", Visit.all_users),
            route("POST", "/get_game/{id:str}", Visit.game),
            route("GET", "/get_games_by_user/{id:str}", Visit.games),
        ]
    )


class Visit:
    """One HTTP request, with a method for each route."""

    def __init__(self, auth: Auth, request: HttpRequest) -> None:
        self.address = address_of(request.scope)
        self._auth = auth
        self._request = request
        self._accounts = auth.accounts_for(request.scope)
        self._call = Call(auth.site, None, self.address, bill=bill_of(request.scope))
        self._agent = request.headers.get("user-agent", "")
        self._id = request.path_params.get("id", "")

    async def register(self) -> Response[Any]:
        given = await self._body(Credentials)
        try:
            session = await self._accounts.register(
                None, given.username, given.password, self.address, self._agent, bot=False
            )
        except Refusal as refusal:
            if refusal.code == "name_taken":
                raise Refusal("bad_request", refusal.message) from None
            raise
        return await self._welcome(session)

    async def log_in(self) -> Response[Any]:
        given = await self._body(Credentials)
        session = await self._accounts.log_in(
            given.username, given.password, self.address, self._agent
        )
        return await self._welcome(session)

    async def me(self) -> User:
        return await self._user((await self._caller()).user.id)

    async def edit_password(self) -> dict[str, str]:
        call = Call(self._auth.site, await self._caller(), self.address)
        given = await self._body(Passwords)
        change = ChangePassword(password=given.current_password, new_password=given.new_password)
        await call.run(change)
        return {"message": "Your password has been changed."}

    async def user(self) -> User:
        return await self._user(self._id)

    async def all_users(self) -> dict[str, Any]:
        query = {name: value for name, value in self._request.query_params.items() if value}
        try:
            wanted = msgspec.convert(query, Rows, strict=False)
        except msgspec.ValidationError as error:
            raise Refusal("bad_request", f"{error}.") from None
        read, limit = self._auth.site.database.read, min(wanted.limit, MAX_ROWS)
        ranked, total = await read(everyone_by_rating, HEX, wanted.first, limit)
        rows = [User(r.id, r.name, r.rating, int(r.created * 1000)) for r in ranked]
        return {"rows": rows, "total": total}

    async def game(self) -> dict[str, Any]:
        game = await find_game(self._auth.site.database, self._id)
        return {
            "gameId": game.match.id,
            "gameParameters": game.parameters,
            "firstPlayerId": game.players[0],
            "secondPlayerId": game.players[1],
            "status": status_of(game.match.outcome),
            "gameDate": round(game.match.started * 1000),
            "moves": written(game.moves),
        }

    async def games(self) -> list[dict[str, Any]]:
        user = await self._user(self._id)
        # The list needs no login, so a stale one only keeps private games out of it.
        with suppress(Refusal):
            self._call.caller = await self._auth.identify(self._request.scope)
        return await games_of(self._call, user.id, user.mmr)

    async def _body(self, shape: type[T]) -> T:
        return decode(msgspec.json.Decoder(shape).decode, await self._request.body())

    async def _caller(self) -> Caller:
        if caller := await self._auth.identify(self._request.scope):
            return caller
        raise Refusal("unauthorized", "Log in first.")

    async def _user(self, user: str) -> User:
        profile: Profile = await self._call.run(GetUser(user=user))
        rated = profile.ratings.get(HEX)
        mmr = rated.rating if rated else Rating().points
        return User(profile.id, profile.name, mmr, int(profile.created * 1000))

    async def _welcome(self, session: Session) -> Response[Any]:
        user = session.user
        response = web.reply({"user": await self._user(user.id)})
        is_secure = self._request.headers.get("origin", "").startswith("https:")
        cookies = self._auth.token_cookies(self._request.scope, session.token)
        cookies |= {"username": quote(user.name, ""), "userId": user.id}
        for name, value in cookies.items():
            response.set_cookie(
                name,
                value,
                _COOKIE_SECONDS,
                secure=is_secure,
                httponly=name == HIDDEN_COOKIE,
                samesite="lax",
            )
        return response
