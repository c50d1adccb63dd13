"""Varies marked requests without changing their roles: other values, other sentences, typos and mirror images."""

import re
from collections import defaultdict
from dataclasses import replace
from random import Random

from corpus import MARK, Case
from wording import outside_tags, reworded

SENTENCE = re.compile(r"(?<=[a-z»)]{2}[.!?]) (?=[A-Z«])|(?<=»[.!?]) (?=[A-Z«])")
# A sentence with one of these leans on its neighbours.
LEANING = re.compile(
    r"\b(it|its|those|these|them|they|that|this|same|also|too|but|then|other\w*|rest|instead|sorry|actually|was|were|"
    r"correction|now|not|no|ignore|scratch|wait|old|new|revis\w+|chang\w+|respectively|both|each|so|one|ones|use)\b",
    re.IGNORECASE,
)
SIZING = re.compile(
    r"wide|deep|width|depth|thick|high|height|cover|bay|stor|floor|level|bar|link|tie|stirrup|column|beam|girder|slab|"
    r"load|strand|section|\d\s*[x×#]|\d[A-Z]\d|#\d|kPa|psf|MPa|psi|\d ?(mm|m|in|ft)\b",
    re.IGNORECASE,
)
PARTS = {"top", "bottom", "both", "middle", "second", "third", "columns", "girders", "members", "all", "x", "y", "xy"}
PARTS |= {"dead", "live", "snow", "wind", "seismic", "roof", "floors", "first", "last", "rest", "podium", "per_story"}


def _like(words: str, tags: str) -> tuple[object, ...]:
    """Spans with the same key can stand in one another's place."""
    numbers = len(re.findall(r"\d[\d.,]*\d|\d", words))
    kept = set(tags.split()) - PARTS - ({"west", "east", "north", "south"} if "lateral" in tags else set())
    return (frozenset(kept if numbers else tags.split()), min(numbers, 3), bool(re.search(r"[^\d\s.,x×-]", words)))


def _topic(sentence: str) -> frozenset[str]:
    """What a sentence speaks of, coarsely."""
    groups = {"bays": "grid", "span": "grid", "length": "grid", "area": "load", "line": "load", "lateral": "load"}
    groups |= {"self_weight": "load", "pinned": "fixed", "height": "stories", "level": "stories"}
    tags = [tags.split() for _, tags in MARK.findall(sentence)]
    return frozenset(
        next((t for t in tag if t in ("columns", "girders", "zone")), groups.get(tag[0], tag[0])) for tag in tags if tag
    )


class Augmenter:
    def __init__(self, cases: list[Case], random: Random) -> None:
        self.random = random
        self.spans: dict[object, list[str]] = defaultdict(list)
        self.sentences: dict[object, list[str]] = defaultdict(list)
        for case in cases:
            for words, tags in MARK.findall(case.marked):
                if "\n" not in words:
                    self.spans[_like(words, tags)].append(words)
            for sentence in SENTENCE.split(case.marked) if case.spec else []:
                if self._free(sentence) and ("«" in sentence or not SIZING.search(sentence)):
                    self.sentences[case.intent, _topic(sentence)].append(sentence)

    @staticmethod
    def _free(sentence: str) -> bool:
        whole = sentence.count("«") == sentence.count("»") and sentence[-1:] in ".!?"
        return whole and "\n" not in sentence and not LEANING.search(MARK.sub("", sentence))

    def __call__(self, case: Case) -> Case:
        random, marked = self.random, case.marked
        if case.spec and case.intent != "change" and random.random() < 0.7:
            marked = self._recombine(case)
        if case.intent in ("beam", "column") and random.random() < 0.4:
            marked = self._reorder(marked)
        share = random.choice([0.0, 0.3, 0.7])
        marked = MARK.sub(lambda mark: self._swap(mark) if random.random() < share else mark[0], marked)
        marked = reworded(marked, case.intent, random)
        if random.random() < 0.3:
            marked = outside_tags(marked, r"[A-Za-z]{5,}", self._typo)
        if (style := random.random()) < 0.14:
            marked = outside_tags(marked, r"[A-Za-z]{2,}", str.upper if style < 0.06 else str.lower)
        return replace(case, marked=marked, spec=None)

    def _swap(self, mark: re.Match[str]) -> str:
        others = self.spans.get(_like(mark[1], mark[2]))
        glued = any(
            side.isalnum() for side in (mark.string[mark.start() - 1 : mark.start()], mark.string[mark.end() :][:1])
        )
        worded = not re.search(r"\d", mark[1]) and not set(mark[2].split()) & {
            "fixed",
            "pinned",
            "anchor",
            "beyond",
            "save",
        }
        if (
            not others
            or glued
            or worded
            or "\n" in mark[1]
            or "section" in mark[2]
            and not re.search("[A-Za-z]", mark[1])
        ):
            return mark[0]
        return f"«{self.random.choice(others)}|{mark[2]}»"

    def _recombine(self, case: Case) -> str:
        random, sentences = self.random, SENTENCE.split(case.marked)
        if any(LEANING.search(MARK.sub("", s)) for s in sentences) and random.random() < 0.5:
            return case.marked
        for index, sentence in enumerate(sentences):
            others = self.sentences.get((case.intent, _topic(sentence)))
            leaned_on = index + 1 < len(sentences) and not self._free(sentences[index + 1])
            if others and "«" in sentence and self._free(sentence) and not leaned_on and random.random() < 0.5:
                sentences[index] = random.choice(others)
        if all(map(self._free, sentences)) and random.random() < 0.4:
            random.shuffle(sentences)
        if (background := self.sentences.get((case.intent, frozenset()))) and random.random() < 0.2:
            sentences.insert(0, random.choice(background))
        return " ".join(sentences)

    def _reorder(self, marked: str) -> str:
        """Shuffles a list of call-outs, each of which says what it is."""
        clauses = marked.rstrip(".").split(", ")
        alone = (
            r"(?i)\|(size|square|name)»|\b(top|bot\w*|btm|cover|clear|clr|stirrups|links|ties|ligs|wide|deep|verts?)\b"
        )
        plain = all(
            c.count("«") == c.count("»") > 0 and re.search(alone, c if "size»" in c else MARK.sub("", c))
            for c in clauses
        )
        if plain and not re.search(r"\n|\. |second|third|plus", marked) and not LEANING.search(MARK.sub("", marked)):
            self.random.shuffle(clauses)
            return ", ".join(clauses)
        return marked

    def _typo(self, word: str) -> str:
        if self.random.random() > 0.1 or re.search(r"teen|ty$|hundred|thousand|three|seven|eight|eleven|twelve", word):
            return word
        at = self.random.randrange(1, len(word) - 1)
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        return self.random.choice([head + tail, head + letter * 2 + tail, head + tail[0] + letter + tail[1:]])
