"""Many moves in quick succession: from bots that are hurried, and on a device that is slow."""

from playwright.sync_api import expect

from tests.web.site.scenes import at_one_screen, play_out

# Holds the socket's messages back, and then delivers them in one go.
DAM = """() => {
  window.dammed = [];
  const { get, set } = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (text) {
    window.socket = this;
    send.call(this, text);
  };
  window.dam = () => {
    const listener = get.call(socket);
    set.call(socket, (message) => dammed.push(() => listener(message)));
  };
}"""
# Each reading of the clock finds it 10 ms later, as a slow device would.
RELEASE = """() => {
  let now = performance.now();
  performance.now = () => (now += 10);
  for (const deliver of dammed) deliver();
  return document.querySelectorAll("#moves li").length;
}"""


def test_a_slow_device_skips_states_and_loses_no_line(arrive):
    ada, watcher = arrive(), arrive(fake_clock=True)
    ada.ask("guests")
    table = at_one_screen(ada, "connect4")
    play_out(ada, table, [3])
    watcher.page.add_init_script(f"({DAM})()")
    watcher.open(f"/t/{table['id']}")
    watcher.is_linked_by("socket")
    watcher.sees_moves(1)
    watcher.page.evaluate("dam()")
    play_out(ada, table, [0, 1, 2, 4, 5, 6])
    watcher.page.wait_for_function("dammed.length >= 6")
    assert watcher.page.evaluate(RELEASE) == 2
    watcher.sees_moves(7)


def test_bots_that_keep_a_player_waiting_can_be_hurried(arrive):
    ada = arrive(size=(360, 640))
    ada.ask("guests")
    settings = {"seats": 6, "seat": 5, "bots": ["easy"] * 5, "countdown": 0}
    table = ada.ask("tables", game="risk", clock={"initial": 1800}, ready=True, **settings)
    sent = []
    ada.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    ada.open(f"/t/{table['id']}")
    expect(ada.button("Hurry the bots")).to_be_visible()
    assert ada.page.locator(".status > .words").bounding_box()["width"] > 110
    ada.press("Hurry the bots")
    ada.is_told("Your turn")
    expect(ada.button("Hurry the bots")).to_be_hidden()
    assert any('"type":"hurry"' in frame and '"on":true' in frame for frame in sent)
