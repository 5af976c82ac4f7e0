"""`turnhall new`"""

from pathlib import Path

from turnhall.cli.common import fail, plain


def new(name: str, /, *more_words: str) -> None:
    """Write a new game's project in the folder NAME: a working game, ready to deploy.

    Parameters
    ----------
    name
        The game's name, such as "Liar's Dice".
    more_words
        The rest of a name that is typed with no quotes.
    """
    from turnhall.kit.scaffold import BadName, spell, write_project

    try:
        names = spell(" ".join((name, *more_words)))
    except BadName as error:
        fail(error)
    try:
        write_project(names, Path())
    except FileExistsError:
        fail(f"{names.folder} exists already, and was left as it is. Choose another name.")
    except OSError as error:
        fail(f"Cannot write {names.folder}: {error.strerror}.")
    print(plain(f"Wrote {names.title}, a working game for you to change. To see it:\n"))
    print(plain(f"    cd {_quoted(names.folder)}\n    turnhall dev {names.package}/rules.py"))
    print("\nIts README.md says how to put it online.")


def _quoted(folder: str) -> str:
    import re
    import shlex

    # Double quotes work in every shell, so long as nothing in them is expanded.
    if re.fullmatch(r"[\w.-]+", folder):
        return folder
    return shlex.quote(folder) if set(folder) & set("$`!") else f'"{folder}"'
