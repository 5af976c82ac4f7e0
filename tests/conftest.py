pytest_plugins = ["tests.support.chromium", "tests.support.commands"]
