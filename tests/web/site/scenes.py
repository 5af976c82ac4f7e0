"""Situations set up through the API, for tests that are about what comes next."""


def seat_two(first, second, names=(None, None), *, ready=True, **settings):
    """Both have the table's page open. Gives the table."""
    for person, name in zip((first, second), names, strict=True):
        person.ask("guests", **({"name": name} if name else {}))
    table = first.ask("tables", ready=ready, countdown=0, **settings)
    second.ask(f"tables/{table['id']}/join", ready=ready)
    for person in first, second:
        person.open(f"/t/{table['id']}")
    return table


def play_out(person, table, moves):
    """Make the moves of someone who holds every seat. Gives the last state."""
    state = person.get(f"tables/{table['id']}/state")
    for move in moves:
        state = person.ask(f"tables/{table['id']}/moves", turn=state["turn"], move=move)
    return state


def at_one_screen(person, game, **settings):
    return person.ask("tables", game=game, one_screen=True, ready=True, countdown=0, **settings)
