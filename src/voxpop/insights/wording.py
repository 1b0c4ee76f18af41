"""Figures and names as readers see them."""

_LONGEST_NAME = 120


def points(net: float) -> str:
    """Net sentiment from -100 to +100."""
    return f"{round(100 * net):+d}".replace("-", "−").replace("+0", "0")


def shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
