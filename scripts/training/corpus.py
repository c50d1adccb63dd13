"""Reads the corpus, and runs requests through Corbel's own lexer and assembler."""

import json
import re
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT / "scripts" / "corpus"
KINDS = {
    "beam": "rc_beam",
    "column": "rc_column",
    "steel": "steel",
    "precast": "precast",
    "plate": "plate_girder",
    "frame": "frame",
}
MARK = re.compile(r"«([^«»]*)\|([^|«»]*)»")

Json = dict[str, Any]


@dataclass
class Case:
    """One request: its intent, its marked text, the spec that it changes and the spec that it means."""

    place: str
    intent: str
    marked: str
    earlier: Json | None = None
    spec: Json | None = None

    @property
    def text(self) -> str:
        return MARK.sub(r"\1", self.marked)


def _scalar(key: str, text: str) -> Any:
    if key in ("name", "save", "section") and text != "null":
        return text.strip('"')
    if layer := re.fullmatch(r"(\d+)x([^+]+)(?:\+(.+))?", text):
        return {"count": int(layer[1]), "bar": layer[2]} | ({"plus": _scalar("", layer[3])} if layer[3] else {})
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        return text


def _value(tokens: list[str], key: str) -> Any:
    token = tokens.pop()
    if token == "{":
        keys = {}
        while (name := tokens.pop()) != "}":
            if name != ",":
                tokens.pop()
                keys[name] = _value(tokens, name)
        return keys
    if token != "[":
        return _scalar(key, token)
    items: list[Any] = []
    while tokens[-1] != "]":
        if tokens[-1] == ",":
            tokens.pop()
        elif repeat := re.fullmatch(r"(.+)\*(\d+)", tokens[-1]):
            tokens.pop()
            items += [_scalar(key, repeat[1])] * int(repeat[2])
        else:
            items.append(_value(tokens, key))
    tokens.pop()
    unit = tokens.pop() if tokens and tokens[-1] not in ",]}" else ""
    return [f"{item} {unit}" for item in items] if unit else items


def expand(short: str) -> Json:
    """The spec that the corpus's short form stands for."""
    tokens = [token.strip() for token in re.split(r"([{}\[\]:,])", short) if token.strip()]
    spec: Json = _value(tokens[::-1], "")
    return spec


def _case(place: str, block: str) -> Case:
    heading, _, body = block.partition("\n")
    intent, _, kind = heading.strip().partition(" ")
    earlier = None
    if intent == "change":
        line, _, body = body.partition("\n")
        earlier = {"kind": KINDS[kind]} | expand(line.removeprefix("<="))
    marked, _, result = body.rstrip().partition("\n=> ")
    if not result.startswith("{"):
        return Case(place, intent, marked, earlier)
    spec = (earlier or {"kind": KINDS[intent]}) | expand(result)
    return Case(place, intent, marked, earlier, {key: value for key, value in spec.items() if value is not None})


def load(paths: Iterable[Path] = ()) -> list[Case]:
    """The requests in `paths`, or in the whole corpus."""
    cases = []
    for path in list(paths) or sorted(CORPUS.glob("*.txt")):
        line = 1
        for block in re.split(r"(?m)^== ", path.read_text(encoding="utf-8")):
            try:
                cases += [_case(f"{path.name}:{line}", block)] if block.strip() else []
            except (IndexError, KeyError, TypeError) as error:
                raise ValueError(f"{path.name}:{line}: malformed request") from error
            line += block.count("\n")
    return cases


def through_corbel(cases: list[Case], *arguments: str) -> tuple[Json, list[Json]]:
    """The adapter's sizes, and each case as `examples/corpus.rs` sees it."""
    lines = "".join(json.dumps({"marked": c.marked, "intent": c.intent, "from": c.earlier}) + "\n" for c in cases)
    tool = ROOT / "target" / "debug" / "examples" / "corpus"
    run = subprocess.run([tool, *arguments], input=lines, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    sizes, *seen = map(json.loads, run.stdout.split("\n")[:-1])
    return sizes, seen
