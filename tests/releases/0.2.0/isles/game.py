from pathlib import Path

from turnhall.games.risk import Risk, read_map


class Isles(Risk):
    name = "isles"
    title = "Isles"
    world = read_map(Path(__file__).parent / "assets/map.json")
