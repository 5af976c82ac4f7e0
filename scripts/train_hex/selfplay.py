"""Play a game of Hex, and turn its positions into examples.

The root of each search follows Danihelka and others, "Policy improvement by planning with Gumbel",
which improves on the network's policy even with a dozen simulations.
"""

import numpy as np
from numba import njit

from turnhall.bots.kernels import record, records
from turnhall.games.hex.engine.board import (
    BLACK,
    BOTH,
    LARGEST,
    find_touches,
    new_board,
)
from turnhall.games.hex.engine.features import new_picture
from turnhall.games.hex.engine.network import new_workspace
from turnhall.games.hex.engine.tree import (
    CHILD,
    MOST_NODES,
    OPEN,
    PRIOR,
    WALK,
    WHOLE,
    chance_at,
    new_tree,
    simulate,
)

CELLS = LARGEST**2
EXAMPLE = np.dtype(
    [
        ("chance", "f4"),
        # Out of WHOLE. The reply is the next position's policy, and all zeros if that is unknown.
        ("policy", "u2", CELLS),
        ("reply", "u2", CELLS),
        *((name, "u1") for name in ("size", "mover", "is_kept", "slipped")),
        # The stones now, and those of the chain that won in the end.
        ("owners", "u1", CELLS),
        ("chain", "u1", CELLS),
    ],
    align=True,
)

# How much of a position's chance comes from later positions, rather than from its own search.
LAMBDA = 0.85
# What the whole range of chances is worth in logits, when the search corrects the policy.
TRUST = 25
# Beyond this a game is as good as over. Most of its positions then get a short search, unkept.
DECIDED, KEPT_WHEN_DECIDED, SHORT_SEARCH = 0.975, 0.15, 3
# The share of moves that are random, so that the network meets bad play too.
SLIPS = 0.008

compiled = njit(nogil=True, fastmath=True, error_model="numpy")


def play(size: int, network: np.record, simulations: int, random: np.random.Generator):
    """Start from a random first stone, or now and then from none or from many."""
    luck, cells = random.random(), [None] * size**2
    stones = 0 if luck < 0.01 else 1 if luck < 0.55 else random.integers(2, 5)
    if luck > 0.9:
        stones = random.integers(size**2 // 3)
    for ply, cell in enumerate(random.choice(size**2, stones, replace=False)):
        cells[cell] = ply % 2
    board = new_board(size, cells, stones % 2, random.integers(1 << 62))
    engine = board, network, new_workspace(size), new_picture(size), record(WALK)
    examples = records(size**2, EXAMPLE)
    tree = new_tree(size**2, 32 << 20)
    count = _play((*engine, *tree), simulations, examples, random.integers(1 << 32))
    return examples[:count][examples["is_kept"][:count] > 0]


@compiled
def _corrections(edges, nodes, root, guess):
    """What the search adds to each move's logit. An untried move is taken to be average."""
    priors, children = edges[root, PRIOR], edges[root, CHILD]
    chances, mass, mean = np.zeros(len(priors)), 0.0, 0.0
    for cell in np.flatnonzero(children):
        chances[cell] = 1 - chance_at(nodes, children[cell])
        mass, mean = mass + priors[cell], mean + priors[cell] * chances[cell]
    visits = nodes[root].visits
    chances[children == 0] = (guess + (visits - 1) * mean / mass) / visits
    return TRUST * chances


@compiled
def _search(engine, root, simulations, example):
    """Try a sample of the moves, and halve it again and again. Returns the one that is left."""
    walk, edges, nodes = engine[4:]
    priors, guess = edges[root, PRIOR], chance_at(nodes, root)
    logits = np.where(priors > 0, np.log(priors + 1e-9), -1e6)
    noisy = logits - np.log(1e-12 + np.random.exponential(1.0, len(priors)))
    moves = np.argsort(-noisy)[: min(simulations // 4 + 2, np.count_nonzero(priors))]
    walk.given = 1
    for rounds in range(max(1, int(np.ceil(np.log2(len(moves))))), 0, -1):
        each = max(1, round(simulations / rounds / len(moves))) if len(moves) > 1 else 2
        for cell in moves:
            walk.cells[0] = cell
            simulate(*engine, each, MOST_NODES)
        simulations -= each * len(moves)
        corrections = _corrections(edges, nodes, root, guess)
        moves = moves[np.argsort(-(noisy + corrections)[moves])[: (len(moves) + 1) // 2]]
    policy = np.exp(logits + corrections - (logits + corrections).max())
    example.policy[: len(policy)] = WHOLE * policy / policy.sum() + 0.5
    example.chance = 1 - chance_at(nodes, edges[root, CHILD, moves[0]])
    return moves[0]


@compiled
def _play(engine, simulations, examples, seed):
    """Fill in an example for each move. The tree is kept, for later searches to copy from."""
    board, (walk, edges, nodes) = engine[0], engine[4:]
    ply, cells = 0, board.cells
    np.random.seed(seed)
    while True:
        example, root = examples[ply], walk.used
        walk.nodes[0], walk.given = root, 0
        simulate(*engine, 1, MOST_NODES)
        example.size, example.mover = board.size, board.mover
        example.owners[:cells] = board.start[:cells]
        example.chance, known, ply = chance_at(nodes, root), nodes[root].known, ply + 1
        if known >= 0:
            break
        if known > OPEN:
            cell = np.argmax(edges[root, PRIOR])
        else:
            is_open = max(example.chance, 1 - example.chance) < DECIDED
            example.is_kept = is_open or np.random.random() < KEPT_WHEN_DECIDED
            cell = _search(engine, root, simulations if example.is_kept else SHORT_SEARCH, example)
            if np.random.random() < SLIPS:
                cell, example.slipped = np.random.choice(np.flatnonzero(edges[root, PRIOR])), True
        board.start[cell], board.mover = board.mover, BOTH - board.mover
    board.owners[:] = board.start
    board.owners[known] = board.mover
    _label(board, examples[:ply])
    return ply


@compiled
def _label(board, examples):
    """Add what only the end of the game can tell."""
    find_touches(board)
    sides, cells, later = 3 if board.mover == BLACK else 12, board.cells, 1.0
    in_chain = (board.owners[:cells] == board.mover) & (board.touches[:cells] & sides == sides)
    for ply in range(len(examples) - 1, -1, -1):
        example = examples[ply]
        if not example.slipped:
            example.chance = LAMBDA * later + (1 - LAMBDA) * example.chance
            if ply + 1 < len(examples) and examples[ply + 1].is_kept:
                example.reply[:] = examples[ply + 1].policy
        example.chain[:cells], later = in_chain * board.mover, 1 - example.chance
