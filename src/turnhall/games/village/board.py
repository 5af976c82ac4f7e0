"""The village as one viewer sees it.

A neighbour can see your phone. So all that is yours alone lies under one flap, and the rest is
drawn from what everyone knows.
"""

from turnhall import Seat
from turnhall.board import (
    Piece,
    action_bar,
    backdrop,
    button,
    flap,
    heading,
    note,
    panel,
    picture,
    player,
    row,
    sheet,
    text,
    tiles,
    token,
)
from turnhall.games.village.view import (
    Accuse,
    Move,
    Phase,
    Role,
    View,
    Visit,
    Vote,
    clear_leader,
    died,
)
from turnhall.language import tr, trn

SKIES: dict[Phase, str] = {
    "night": "night",
    "midnight": "night",
    "dawn": "dawn",
    "day": "day",
    "last call": "day",
    "dusk": "dusk",
}
DUTIES: dict[Role, str] = {
    "wolf": tr("Visit the player whom you would eat. The one with most wolves at the door dies."),
    "seer": tr("Visit the player whose role you would learn. It will be shown here at dawn."),
    "healer": tr("Visit the player whom you would save. No wolf can eat them on that night."),
    "villager": tr("Visit the player whom you suspect. There is gossip about the most visited."),
}
GOALS = (
    tr("You win once the wolves are gone."),
    tr("You win once the wolves are half of the living."),
)
ACCUSING = tr("Claim to be the seer, truly or not. Then tap the player whom you call a wolf.")
WOLVES_CHAT = tr("On a phone, the wolves' chat is under “Private”.")
READY = tr("Keep your vote as it is. The village moves on once everyone is ready.")
PORTRAITS = sheet("assets/roles.svg", 4, names=["wolf", "seer", "healer", "villager"])
# A phone fits this many houses with a large picture in each.
MOST_PORTRAITS = 9
VOTING = "day", "last call", "dusk"


def draw(view: View, seat: Seat | None, moves: list[Move]) -> Piece:
    sky = {"wolves": "night", "village": "day", None: SKIES[view.phase]}[view.winners]
    houses = tiles(house(view, owner, seat, moves) for owner in range(len(view.roles)))
    mine = None if seat is None or view.winners else controls(view, seat, moves)
    return backdrop(sky, story(view), houses, mine)


def story(view: View) -> list[Piece]:
    """A headline and one more line, in every phase, so that the houses stay where they are."""
    if view.winners:
        title = (
            tr("The wolves have the village")
            if view.winners == "wolves"
            else tr("The village is safe")
        )
        return [heading(title), news(view) or text()]
    match view.phase:
        case "night":
            return [
                heading(tr("Night {round}", round=view.round)),
                text(tr("Hush. Read your role, and plan a visit.")),
            ]
        case "midnight":
            return [heading(tr("Midnight")), text(tr("Everyone taps one house, in secret."))]
        case "dawn":
            return [heading(tr("Dawn")), news(view) or text(tr("The healer has saved a life."))]
        case "day":
            return [heading(tr("Day {round}: vote", round=view.round)), rumour(view)]
        case "last call":
            doomed = player(clear_leader(view.votes.values()))
            fate = text(
                doomed,
                tr("is about to be banished." if doomed else "Nobody is about to be banished."),
            )
            return [heading(tr("Last call")), fate]
        case "dusk":
            return [heading(tr("Dusk")), news(view) or text(tr("Nobody is banished."))]


def news(view: View) -> Piece | None:
    fate = "eaten" if view.phase == "dawn" else "banished"
    for death in view.deaths[-1:]:
        if (death.round, death.fate) == (view.round, fate) and (role := view.roles[death.seat]):
            return text(player(death.seat), tr("{sentence}.", sentence=died(death.fate, role)))
    return None


def rumour(view: View) -> Piece:
    if view.accusations and (newest := view.accusations[-1]).round == view.round:
        return text(player(newest.seat), tr("as the seer accuses"), player(newest.target))
    if view.gossip is not None:
        return text(tr("There is gossip about"), player(view.gossip))
    return text(tr("Talk, and tap a suspect."))


def house(view: View, owner: Seat, viewer: Seat | None, moves: list[Move]) -> Piece:
    if view.winners or owner not in view.living:
        return unmasked(view, owner)
    is_my_vote = view.phase in VOTING and viewer is not None and view.votes.get(viewer) == owner
    move = Visit(owner) if view.phase == "midnight" else "abstain" if is_my_vote else Vote(owner)
    return panel(
        doings(view, owner),
        seat=owner,
        move=move if move in moves else None,
        ends=[Accuse(owner)] if Accuse(owner) in moves else [],
        lit=view.phase in VOTING and owner == clear_leader(view.votes.values()),
    )


def unmasked(view: View, owner: Seat) -> Piece:
    """The house of a player whose role everyone knows. At the end it tells their fate too."""
    role = view.roles[owner]
    assert role
    death = next((death for death in view.deaths if death.seat == owner), None)
    fate = tr("Alive")
    if death:
        is_eaten = death.fate == "eaten"
        fate = tr(
            "Eaten, night {round}" if is_eaten else "Banished, day {round}", round=death.round
        )
    line = text if role == "wolf" else note
    has_room = view.winners and len(view.roles) <= MOST_PORTRAITS
    face = picture(PORTRAITS[role], label="", size=0.8)
    return panel(
        [face, line(role)] if has_room else line(face, role),
        view.winners and note(fate),
        seat=owner,
        tip=fate,
        closer=portrait(role),
    )


def portrait(role: Role) -> list[Piece]:
    return [picture(PORTRAITS[role], label=""), heading(role.capitalize())]


def doings(view: View, owner: Seat) -> Piece:
    """The votes against a living player, their own vote, and what else all can see of them."""
    against = [*view.votes.values()].count(owner)
    is_claimant = any(accusation.seat == owner for accusation in view.accusations)
    is_done, vote = owner in view.done, view.votes.get(owner)
    votes, claim = trn("{count} against", "{count} against", against), tr("claims to be the seer")
    return note(
        against > 0
        and token(text=against, colour="black", label=votes, tip=tr("Votes: {votes}", votes=votes)),
        is_claimant and token(text=tr("S"), colour="purple", label=claim, tip=claim.capitalize()),
        vote is not None and ("→", player(vote)),
        is_done and (tr("has visited") if view.phase == "midnight" else "✓"),
        owner in view.dozing and not is_done and tr("dozing"),
    )


def controls(view: View, seat: Seat, moves: list[Move]) -> Piece:
    accusations = [move for move in moves if isinstance(move, Accuse)]
    return action_bar(
        flap(tr("My role"), secrets(view, seat)),
        bool(accusations) and button(tr("Accuse as seer"), starts=accusations, tip=ACCUSING),
        "ready" in moves and button(tr("Ready"), move="ready", colour="green", tip=READY),
    )


def secrets(view: View, seat: Seat) -> list[Piece]:
    """Every role gets the same lines, so that only their words differ.

    Its picture could be known from across the room, so that takes one more tap.
    """
    role = view.roles[seat]
    assert role
    others = [other for other in view.living if other != seat]
    wolves = trn("a wolf", "{count} wolves", view.cast["wolf"])
    dealt = tr(
        "Dealt: {wolves}, a healer and a seer."
        if view.cast["healer"]
        else "Dealt: {wolves} and a seer.",
        wolves=wolves,
    )
    card = [*portrait(role), text(DUTIES[role]), note(GOALS[role == "wolf"])]
    return [
        row(text(tr("You are a {role}.", role=role)), button(tr("Show my card"), closer=card)),
        note(DUTIES[role], view.wolves_chat and WOLVES_CHAT),
        tiles(panel(note(view.roles[other] or "?"), seat=other) for other in others),
        note(tr("Your last visit:"), player(view.visit) or tr("none")),
        note(dealt),
    ]
