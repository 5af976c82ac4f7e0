import gc
import os

import pytest

pytest_plugins = ["tests.support.chromium", "tests.support.commands"]


class Folder(pytest.Package):
    """A folder with no `__init__.py`, whose fixtures of scope `package` still end with its tests.

    An idle server takes a hundredth of a core, which adds up over a whole run.
    """

    def setup(self):
        pass


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait for a timer or for another process."""
    return (os.cpu_count() or 1) + 1


def pytest_collect_directory(path, parent):
    return Folder.from_parent(parent, path=path)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """All that is imported lasts, so the garbage collector need not look through it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(10_000)
        gc.enable()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the browser's tests. Its long files go first, so no worker ends alone with one."""
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")
    items.sort(key=lambda item: not item.nodeid.startswith("tests/web/"))
