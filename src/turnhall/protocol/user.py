"""A person or program, as others see them."""

from msgspec import Struct


class User(Struct, frozen=True, gc=False):
    id: str
    name: str
    guest: bool = True
    # The account belongs to a program. A seat that the hall's own bot holds has no user.
    bot: bool = False
