"""Rewordings of a marked request that keep it true: synonyms, and exchanges of two parts with their tags."""

import re
from collections.abc import Callable
from random import Random

SYNONYMS = [
    "storey story floor level", "storeys stories floors levels", "columns cols columns posts", "girders beams bms",
    "stirrups links ties ligs fitments", "bottom bot btm bott", "wide broad", "pinned hinged", "fixed clamped",
    "centre center middle", "draw sketch detail", "live imposed", "seismic earthquake", "facade face side elevation",
    "joint node", "joints nodes", "gridlines grids axes", "bays spans", "remove drop delete omit", "thick thk",
    "round circular", "increase raise bump", "reduce decrease cut", "square sq", "diameter dia", "high tall",
]  # fmt: skip
SYNONYM = {word: group.split() for group in SYNONYMS for word in group.split()[:2]}
# Each exchange: the intents that it suits, the words to exchange, and words that would make the result untrue.
EXCHANGES = [
    ("frame change", "east west,left right,ne nw,se sw", r"[+\-−–]\s*x|positive|negative|minus|plus x|[xy][ -]dir|along|first|last|reversed|\|at\b|(?-i:\b[EW]\b)|\b(left|right) (out|open|empty|off|as|then|unbuilt|void)|upright|copyright"),
    ("frame change", "north south,front back,ne se,nw sw", r"[+\-−–]\s*y|positive|negative|minus|plus y|[xy][ -]dir|along|first|last|reversed|\|at\b|(?-i:\b[NS]\b)|rear|top|bottom|upper|lower|(set|steps?|cut|stepped)[ -]back"),
    ("beam change", "top bottom,upper lower", r"\b(bott?|btm|below|above|over|under\w*|beneath|tension|compression|soffit|hangers?|up|down|main|as|ast|low|high|[bt]\d?|inf\w*|sup\w*|anchor|tops|bottoms|on top|flange|slab)\b"),
    ("frame change", "columns girders,column girder,cols bms", r"\b(beams?|bm|gir|col|posts?|pillars?|stanchions?|legs|[cgb]|_[cgb]|fixed|pinned|line|band|diameter|vertical|horizontal|slab|bases?|grid\w*\s+column)\b"),
    ("frame change", "dead live", r"\b(dl|ll|sdl|imposed|finish\w*|[gq]k?|super\w*|perm\w*|self\w*|partitions?|services|occup\w*)\b"),
]  # fmt: skip


def outside_tags(marked: str, pattern: str, change: Callable[[str], str]) -> str:
    return re.sub(rf"(\|[^|«»]*»)|{pattern}", lambda found: found[1] or change(found[0]), marked)


def _cased(word: str, like: str) -> str:
    return word.upper() if like.isupper() else word.capitalize() if like[0].isupper() else word


def _exchanged(marked: str, pairs: dict[str, str]) -> str:
    """Compass words are exchanged within longer ones too, as in "northeastern"."""
    pattern = "|".join(
        rf"(?<!l){word}" if word in "east west north south" and len(word) > 3 else rf"\b{word}\b" for word in pairs
    )
    return re.sub(pattern, lambda found: _cased(pairs[found[0].lower()], found[0]), marked, flags=re.IGNORECASE)


def reworded(marked: str, intent: str, random: Random) -> str:
    for intents, listed, forbidden in EXCHANGES:
        pairs = {a: b for pair in listed.split(",") for a, b in (pair.split(), pair.split()[::-1])}
        if intent not in intents or random.random() < 0.5:
            continue
        if "girders" in pairs:
            marked = outside_tags(marked, r"(?i:\bbeam(?=s?\b))", lambda word: _cased("girder", word))
        # Each exchanged tag must be said by one of the exchanged words.
        text = re.sub(r"\|[^|«»]*»", "»", marked).lower()
        tags = {tag for tags in re.findall(r"\|([^|«»]*)»", marked) for tag in tags.split()} & set(pairs)
        compass = "east" in pairs or "north" in pairs
        named = any(word in text for word in pairs) if compass else all(tag.rstrip("s") in text for tag in tags)
        if tags and named and not re.search(forbidden, marked if compass or "top" in pairs else text, re.IGNORECASE):
            marked = _exchanged(marked, pairs)
    share = random.choice([0.0, 0.3, 0.6])
    chosen = {word: random.choice(others) for word, others in SYNONYM.items() if random.random() < share}
    if "|stories" not in marked or "area floors" in marked or "|level" in marked:
        chosen = {word: other for word, other in chosen.items() if "storey" not in SYNONYM[word][0]}
    if intent != "frame":
        chosen = {
            word: other
            for word, other in chosen.items()
            if word not in ("columns", "cols", "girders", "beams", "facade", "face")
        }
    return outside_tags(
        marked,
        r"[A-Za-z]{3,}",
        lambda word: _cased(chosen.get(word.lower(), word), word) if word.lower() in chosen else word,
    )
