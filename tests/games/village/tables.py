"""Matches of Village with the roles dealt to order."""

from turnhall import Match
from turnhall.games.village import Village
from turnhall.games.village.view import Visit, Vote

ROLES = {"W": "wolf", "S": "seer", "H": "healer", "V": "villager"}


def dealt(letters, options=None, seed=1):
    """A match in which each seat has the role with that initial."""

    class Dealt(Village):
        def setup(self, ref):
            super().setup(ref)
            assert sorted(self.roles) == sorted(map(ROLES.get, letters))
            self.roles = [ROLES[letter] for letter in letters]
            self.arrange_talk(ref)

    return Match(Dealt, options, len(letters), seed)


def skip_to(match, phase):
    while not match.outcome and match.view(None).phase != phase:
        match.wait(match.timers[0].left)
    return match


def night(match, host, but=()):
    """Everyone visits one host, who visits the last of the others. It ends at dawn."""
    for seat in skip_to(match, "midnight").active:
        visit = Visit(dict(but).get(seat, host))
        match.play(seat, visit if visit.target != seat else match.moves(seat)[-1])
    return skip_to(match, "dawn")


def day(match, votes):
    """These seats vote, and the rest abstain. It ends at dusk."""
    skip_to(match, "day")
    for seat, target in votes.items():
        match.play(seat, Vote(target))
    return skip_to(match, "dusk")
