"""The owner's pages and files, and the pictures that are drawn from the logo."""

from urllib.parse import quote

from litestar import HttpMethod, Response, get, route
from litestar.exceptions import NotFoundException
from litestar.params import FromPath
from litestar.response import Redirect

from turnhall.server.brand.documents import slug_of
from turnhall.server.brand.files import File
from turnhall.server.http.routes import HttpRequest, base_of, bill_of, site_of
from turnhall.server.pages.previews import Preview
from turnhall.server.pages.visit import Reply, Visit

# A chat app asks a picture's size first.
_GET_OR_HEAD = HttpMethod.GET, HttpMethod.HEAD


@get("/pages/{name:str}")
async def document(request: HttpRequest, name: FromPath[str]) -> Reply:
    visit, slug = await Visit.of(request), slug_of(name[:1000])
    found = visit.brand.documents.get(slug)
    if found is None:
        raise NotFoundException
    if slug != name:
        return visit.redirect(f"/pages/{quote(slug)}")
    preview = Preview(found.title, found.description or f"A page of {visit.brand.name}.")
    return visit.show("document.html", document=found, preview=preview)


@route("/brand/{name:str}", http_method=_GET_OR_HEAD, sync_to_thread=False)
def own_file(request: HttpRequest, name: FromPath[str]) -> Reply:
    return _send(request, site_of(request).config.brand.files.get(name), "31536000, immutable")


@route("/pictures/{name:str}", http_method=_GET_OR_HEAD)
async def picture(request: HttpRequest, name: FromPath[str]) -> Reply:
    return _send(request, await site_of(request).gallery.get(name, bill_of(request)), "3600")


@get("/favicon.ico", sync_to_thread=False)
def favicon(request: HttpRequest) -> Reply:
    return Redirect(base_of(request) + site_of(request).config.brand.favicon)


def _send(request: HttpRequest, file: File | None, age: str) -> Reply:
    if file is None:
        raise NotFoundException
    headers = {"etag": f'"{file.name}"', "cache-control": f"public, max-age={age}"}
    if file.is_svg:
        # Opened by itself, it could otherwise run a script as the site.
        headers["content-security-policy"] = "sandbox"
    if headers["etag"] in request.headers.get("if-none-match", ""):
        return Response(b"", status_code=304, headers=headers)
    return Response(file.data, media_type=file.media_type, headers=headers)


ROUTES = [document, own_file, picture, favicon]
