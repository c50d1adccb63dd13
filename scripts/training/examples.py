"""Requests as the adapter sees them, through Corbel's own lexer and base model, and their batches."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from random import Random

import corpus
import torch
from model import BASE
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

BATCH_PIECES = 640


@dataclass
class Example:
    states: Tensor
    features: Tensor  # Rows of (piece, feature).
    roles: Tensor  # Rows of a piece, whether it is a number, then its role's factors.
    intent: int


def examples(cases: list[corpus.Case]) -> list[Example]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "states")
        sizes, shown = corpus.through_corbel(cases, "show", str(path))
        states = torch.frombuffer(bytearray(path.read_bytes()), dtype=torch.float16).view(-1, 2 * BASE)
    pairs = [(case, seen) for case, seen in zip(cases, shown, strict=True) if "error" not in seen]
    made = []
    for (case, seen), own in zip(pairs, states.split([len(seen["pieces"]) for _, seen in pairs]), strict=True):
        marked = case.intent in corpus.KINDS or case.intent == "change"
        features = [(at, row) for at, (rows, _) in enumerate(seen["pieces"]) for row in rows]
        roles = [(at, role[0], *role[1]) for at, (_, role) in enumerate(seen["pieces"]) if role and marked]
        tables = (
            torch.tensor(rows).long().view(-1, n) for rows, n in ((features, 2), (roles, 2 + len(sizes["factors"])))
        )
        made.append(Example(own, next(tables), next(tables), seen["intent"]))
    return made


def batches(made: list[Example], random: Random) -> list[list[Example]]:
    """Batches of requests of about one length."""
    grouped: list[list[Example]] = [[]]
    for example in sorted(made, key=lambda example: len(example.states) + random.random() * 2):
        if grouped[-1] and (len(grouped[-1]) + 1) * len(example.states) > BATCH_PIECES:
            grouped.append([])
        grouped[-1].append(example)
    random.shuffle(grouped)
    return grouped


def stacked(batch: list[Example]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The padded states, which of them are real, and the features and roles with their request after their piece."""
    states = pad_sequence([example.states for example in batch])
    real = torch.arange(len(states))[:, None] < torch.tensor([len(example.states) for example in batch])

    def joined(tables: list[Tensor]) -> Tensor:
        rows = torch.cat(tables)
        requests = torch.repeat_interleave(torch.tensor([len(table) for table in tables]))
        return torch.cat([rows[:, :1], requests[:, None], rows[:, 1:]], 1)

    return states, real, joined([example.features for example in batch]), joined([example.roles for example in batch])
