"""No module is in an import circle.

`lint-imports` compares siblings, so it misses a circle between a file and its own `__init__.py`.
"""

from graphlib import TopologicalSorter

import grimp


def test_no_module_is_in_an_import_circle():
    graph = grimp.build_graph("turnhall", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    # It raises `CycleError`, which names the circle.
    TopologicalSorter(imports).prepare()
