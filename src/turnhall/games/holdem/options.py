"""What a table's creator can choose."""

from typing import Annotated

from msgspec import Meta, Struct


class Options(Struct, frozen=True):
    big_blind: Annotated[
        int, Meta(ge=2, le=1000, title="Big blind", description="The small blind is half of it.")
    ] = 20
    stack: Annotated[
        int,
        Meta(ge=20, le=100_000, title="Chips", description="What each player sits down with."),
    ] = 2000
    seconds: Annotated[int, Meta(ge=5, le=600, title="Seconds to act")] = 30
    hands: Annotated[
        int,
        Meta(
            ge=0,
            le=1000,
            title="Hands",
            description="The biggest winner after this many wins. With 0, play until all leave.",
        ),
    ] = 100
