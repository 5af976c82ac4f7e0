"""Mark text for translation, and fill in its values."""


def tr(text: str, /, **values: object) -> str:
    """Mark text for translation. Each `{name}` in it stands for one of `values`."""
    return text.format_map(values)


def trn(one: str, many: str, count: int, /, **values: object) -> str:
    """Mark text that depends on a number, which is `{count}` in it."""
    return tr(one if count == 1 else many, count=count, **values)


def trc(context: str, text: str, /, **values: object) -> str:
    """Mark text that means different things in different places. `context` says which."""
    return tr(text, **values)
