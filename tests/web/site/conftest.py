import pytest

from tests.support.deploys import Author
from tests.support.server import Server, kept_port
from tests.web.site.parties import party_server
from tests.web.site.person import Person
from tests.web.site.proxy import Proxy

# Small, because a browser with no graphics card pays for every pixel of every frame.
WINDOW = 760, 560


@pytest.fixture(scope="package")
def shared_site(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("site")) as server:
        yield server
        assert "Traceback" not in server.log


@pytest.fixture(scope="package")
def party_site(tmp_path_factory):
    """It serves the games of `parties` too, under a path."""
    with party_server(tmp_path_factory.mktemp("party"), "--root-path", "/games") as server:
        yield server
        assert "Traceback" not in server.log


@pytest.fixture(scope="package")
def usual_port():
    """Tests' own servers take turns on it, so browsers have the site's files in their caches."""
    with kept_port() as port:
        yield port


@pytest.fixture(scope="package")
def proxy_port():
    with kept_port() as port:
        yield port


@pytest.fixture
def own_server(tmp_path, usual_port):
    with Server(tmp_path, port=usual_port) as server:
        yield server


@pytest.fixture
def prefixed_server(tmp_path, usual_port):
    with Server(tmp_path, "--root-path", "/games", port=usual_port) as server:
        yield server


@pytest.fixture
def proxy(shared_site, proxy_port):
    proxy = Proxy(shared_site.port, own_port=proxy_port)
    yield proxy
    proxy.close()


@pytest.fixture(scope="package")
def idle_pages():
    """Tests hand their pages on, wiped, because opening one takes a second or two."""
    pages = []
    yield pages
    for page in pages:
        page.context.close()


@pytest.fixture
def arrive(browser, shared_site, idle_pages):
    """Brings in a new person. Any error in their pages fails the test."""
    people = []

    def arrive(site=shared_site.url, *, size=WINDOW, theme="light", fake_clock=False, zone=None):
        # A service worker would cost each page a thread, and hide its requests from `route`.
        if zone or not idle_pages:
            page = browser.new_context(service_workers="block", timezone_id=zone).new_page()
        else:
            page = idle_pages.pop()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        if fake_clock:
            page.clock.install()
        people.append((Person(page, site), fake_clock or zone))
        return people[-1][0]

    yield arrive
    for person, has_own_time in people:
        person.leave()
        if has_own_time:
            person.page.context.close()
        else:
            idle_pages.append(person.page)
    assert [error for person, _ in people for error in person.errors] == []


@pytest.fixture
def author(tmp_path, usual_port):
    """Their game has a board.js, and is being served."""
    author = Author(tmp_path, usual_port)
    author.write_board("`${view.lives} lives`")
    with author.server:
        yield author
        assert "Traceback" not in author.server.log
