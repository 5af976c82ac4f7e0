import asyncio

from turnhall.server.outbox import AT_ONCE, MOST_OWED, SLICE, Outbox


class Wire:
    def __init__(self):
        self.sent = []
        self.writes = 0

    def send_all(self, messages):
        self.sent += messages
        self.writes += 1


def told(outbox, wires, *messages):
    for message in messages:
        for wire in wires:
            outbox.send(wire, message)


def test_a_crowd_is_served_a_slice_at_a_time_and_a_player_at_once():
    async def scene():
        outbox, crowd, player = Outbox(), [Wire() for _ in range(200)], Wire()
        told(outbox, crowd, b"first", b"second")
        told(outbox, [player], b"yours")
        for served in range(AT_ONCE + SLICE, 201, SLICE):
            await asyncio.sleep(0)
            assert player.sent == [b"yours"]
            assert sum(bool(wire.sent) for wire in crowd) == served
        assert all(wire.sent == [b"first", b"second"] for wire in crowd)

    asyncio.run(scene())


def test_what_a_socket_is_sent_in_one_turn_is_one_write():
    async def scene():
        outbox, mover, other = Outbox(), Wire(), Wire()
        told(outbox, [mover, other], b"state")
        told(outbox, [mover], b"ok")
        await asyncio.sleep(0)
        assert (mover.sent, mover.writes) == ([b"state", b"ok"], 1)
        assert other.sent == [b"state"]

    asyncio.run(scene())


def test_a_reply_does_not_overtake_what_a_spectator_is_owed():
    async def scene():
        outbox, crowd = Outbox(), [Wire() for _ in range(200)]
        told(outbox, crowd, b"state")
        told(outbox, crowd[-1:], b"ok")
        await asyncio.sleep(0)
        assert crowd[-1].sent == [b"state", b"ok"]

    asyncio.run(scene())


def test_what_a_spectator_is_owed_does_not_pile_up():
    async def scene():
        outbox, crowd = Outbox(), [Wire() for _ in range(200)]
        messages = [b"%d" % number for number in range(MOST_OWED + 1)]
        told(outbox, crowd, *messages)
        await asyncio.sleep(0)
        assert crowd[-1].sent == messages

    asyncio.run(scene())


def test_a_socket_that_is_closing_gets_all_that_it_was_sent():
    async def scene():
        outbox, crowd = Outbox(), [Wire() for _ in range(200)]
        told(outbox, crowd[-1:], b"ok")
        told(outbox, crowd, b"state")
        outbox.flush(crowd[-1])
        assert crowd[-1].sent == [b"ok", b"state"]

    asyncio.run(scene())
