from tests.bots.support import clock
from tests.web.boards.conftest import open_board, shared_board

__all__ = ["clock", "open_board", "shared_board"]
