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
from turnhall.games.village.view import Accuse, Move, Phase, Role, View, Visit, Vote, clear_leader

SKIES: dict[Phase, str] = {
    "night": "night",
    "midnight": "night",
    "dawn": "dawn",
    "day": "day",
    "last call": "day",
    "dusk": "dusk",
}
DUTIES: dict[Role, str] = {
    "wolf": "Visit the player whom you would eat. The one with most wolves at the door dies.",
    "seer": "Visit the player whose role you would learn. It will be shown here at dawn.",
    "healer": "Visit the player whom you would save. No wolf can eat them on that night.",
    "villager": "Visit the player whom you suspect. There is gossip about the most visited.",
}
GOALS = "You win once the wolves are gone.", "You win once the wolves are half of the living."
ACCUSING = "Claim to be the seer, truly or not. Then tap the player whom you call a wolf."
WOLVES_CHAT = "On a phone, the wolves' chat is under “Private”."
READY = "Keep your vote as it is. The village moves on once everyone is ready."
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
        title = "The wolves have the village" if view.winners == "wolves" else "The village is safe"
        return [heading(title), news(view) or text()]
    match view.phase:
        case "night":
            return [heading("Night", view.round), text("Hush. Read your role, and plan a visit.")]
        case "midnight":
            return [heading("Midnight"), text("Everyone taps one house, in secret.")]
        case "dawn":
            return [heading("Dawn"), news(view) or text("The healer has saved a life.")]
        case "day":
            return [heading(f"Day {view.round}: vote"), rumour(view)]
        case "last call":
            doomed = player(clear_leader(view.votes.values()))
            return [heading("Last call"), text(doomed or "Nobody", "is about to be banished.")]
        case "dusk":
            return [heading("Dusk"), news(view) or text("Nobody is banished.")]


def news(view: View) -> Piece | None:
    fate = "eaten" if view.phase == "dawn" else "banished"
    for death in view.deaths[-1:]:
        if (death.round, death.fate) == (view.round, fate):
            return text(player(death.seat), f"is {fate}, and was a {view.roles[death.seat]}.")
    return None


def rumour(view: View) -> Piece:
    if view.accusations and (newest := view.accusations[-1]).round == view.round:
        return text(player(newest.seat), "as the seer accuses", player(newest.target))
    if view.gossip is not None:
        return text("There is gossip about", player(view.gossip))
    return text("Talk, and tap a suspect.")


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
    when = death and f"{'night' if death.fate == 'eaten' else 'day'} {death.round}"
    fate = f"{death.fate.capitalize()}, {when}" if death else "Alive"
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
    votes, claim = f"{against} against", "claims to be the seer"
    return note(
        against > 0 and token(text=against, colour="black", label=votes, tip=f"Votes: {votes}"),
        is_claimant and token(text="S", colour="purple", label=claim, tip=claim.capitalize()),
        vote is not None and ("→", player(vote)),
        is_done and ("has visited" if view.phase == "midnight" else "✓"),
        owner in view.dozing and not is_done and "dozing",
    )


def controls(view: View, seat: Seat, moves: list[Move]) -> Piece:
    accusations = [move for move in moves if isinstance(move, Accuse)]
    return action_bar(
        flap("My role", secrets(view, seat)),
        bool(accusations) and button("Accuse as seer", starts=accusations, tip=ACCUSING),
        "ready" in moves and button("Ready", move="ready", colour="green", tip=READY),
    )


def secrets(view: View, seat: Seat) -> list[Piece]:
    """Every role gets the same lines, so that only their words differ.

    Its picture could be known from across the room, so that takes one more tap.
    """
    role = view.roles[seat]
    assert role
    others = [other for other in view.living if other != seat]
    healer = ["a healer"] * view.cast["healer"]
    wolves = "a wolf" if view.cast["wolf"] == 1 else f"{view.cast['wolf']} wolves"
    card = [*portrait(role), text(DUTIES[role]), note(GOALS[role == "wolf"])]
    return [
        row(text("You are a", f"{role}."), button("Show my card", closer=card)),
        note(DUTIES[role], view.wolves_chat and WOLVES_CHAT),
        tiles(panel(note(view.roles[other] or "?"), seat=other) for other in others),
        note("Your last visit:", player(view.visit) or "none"),
        note("Dealt:", ", ".join([wolves, *healer]), "and a seer."),
    ]
