"""Make someone who keeps abandoning matches wait before they are paired again."""

import math

from turnhall.language import trn
from turnhall.protocol.refusal import Refusal
from turnhall.server.api.operation import Call
from turnhall.store.play import abandonments


async def check_wait(call: Call) -> None:
    if not call.site.limits.enabled:
        return
    asked = call.user.id, call.hall.wall()
    if seconds := await call.site.database.read(abandonments.seconds_to_wait, *asked):
        why = trn(
            "You have abandoned several matches today. You can seek again in {count} minute.",
            "You have abandoned several matches today. You can seek again in {count} minutes.",
            math.ceil(seconds / 60),
        )
        raise Refusal("forbidden", why)
