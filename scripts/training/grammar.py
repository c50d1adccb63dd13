"""Marked requests drawn from `requests.grammar`, for the many pairings of parts, directions and operations."""

import re
from functools import cache
from pathlib import Path
from random import Random


@cache
def _rules() -> dict[str, list[str]]:
    text = re.sub(r"(?m)^# .*\n", "", Path(__file__).with_name("requests.grammar").read_text(encoding="utf-8"))
    blocks = [block.strip().split("\n") for block in re.split(r"(?m)^== ", text) if block.strip()]
    return {name: lines for name, *lines in blocks}


def _choice(inside: str, random: Random) -> str:
    if span := re.fullmatch(r"([\d.]+)\.\.([\d.]+)(?:/([\d.]+))?", inside):
        low, high, step = float(span[1]), float(span[2]), float(span[3] or 1)
        return f"{low + step * random.randint(0, round((high - low) / step)):.6g}"
    return random.choice(inside.split("¦"))


def draw(rule: str, random: Random) -> tuple[str, str]:
    """The words and the tags of one of a rule's lines."""
    line, chosen = random.choice(_rules()[rule]), dict[str, tuple[str, str]]()

    def called(found: re.Match[str]) -> str:
        name = found[2].rstrip("0123456789")
        # Two uses of a rule in one line get different tags.
        for _ in range(0 if found[2] in chosen else 20):
            taken = [
                tags for other, (_, tags) in chosen.items() if other != found[2] and other.rstrip("0123456789") == name
            ]
            chosen[found[2]] = draw(name, random)
            if not chosen[found[2]][1] or chosen[found[2]][1] not in taken:
                break
        return chosen[found[2]][bool(found[1])]

    count = 1
    while count:
        line, count = re.subn(r"\{([^{}]*)\}", lambda found: _choice(found[1], random), line)
    words, _, tags = re.sub(r"<(@?)([a-z_]+\d?)>", called, line).partition(" => ")
    return re.sub(r" +", " ", words).replace("\\n", "\n"), tags
