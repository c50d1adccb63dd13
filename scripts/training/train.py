"""Trains the quick model's adapter on the corpus. A stopped run resumes from its last checkpoint."""

import argparse
import copy
import hashlib
import json
import time
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

import corpus
import templates
from augment import Augmenter
from model import REPOSITORY, Labeller

FIRST_TOKEN = 1  # <|im_start|>
BATCH_TOKENS, RATE, WARM_UP, AVERAGING = 576, 1e-3, 100, 0.99
HELD_OUT = 25  # One request in this many is only measured.
TOKENIZER = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))


@dataclass
class Example:
    tokens: list[int]
    features: list[list[int]]
    atoms: list[tuple[int, list[int]]]  # An atom's last token, and its role.
    intent: int


@cache
def encode(piece: str) -> list[int]:
    ids: list[int] = TOKENIZER.encode(piece, add_special_tokens=False).ids
    return ids


def examples(cases: list[corpus.Case]) -> list[Example]:
    made = []
    for case, seen in zip(cases, corpus.through_corbel(cases)[1], strict=True):
        if "error" in seen:
            continue
        example = Example([FIRST_TOKEN], [[]], [], seen["intent"])
        for text, features, role in seen["pieces"]:
            example.tokens += encode(text)
            example.features += [features] * len(encode(text))
            if role and (case.intent in corpus.KINDS or case.intent == "change"):
                example.atoms.append((len(example.tokens) - 1, role))
        made.append(example)
    return made


def batches(made: list[Example], random: Random) -> list[list[Example]]:
    grouped: list[list[Example]] = [[]]
    for example in sorted(made, key=lambda example: len(example.tokens) * random.uniform(0.95, 1.05)):
        if grouped[-1] and (len(grouped[-1]) + 1) * len(example.tokens) > BATCH_TOKENS:
            grouped.append([])
        grouped[-1].append(example)
    random.shuffle(grouped)
    return grouped


def run(model: Labeller, batch: list[Example], factors: list[int]) -> tuple[Tensor, int]:
    """The summed loss, and the number of requests whose intent and every role are right."""
    # Few distinct shapes keep the matrix library's kernels cached.
    length = -(-max(len(example.tokens) for example in batch) // 4) * 4
    tokens = torch.tensor([example.tokens + [0] * (length - len(example.tokens)) for example in batch])
    features = torch.zeros(len(batch), length, len(model.features))
    places = [(row, at, f) for row, e in enumerate(batch) for at, some in enumerate(e.features) for f in some]
    features[tuple(torch.tensor(places, dtype=torch.long).view(-1, 3).T)] = 1
    real = torch.arange(length) < torch.tensor([[len(example.tokens)] for example in batch])
    scores, intents = model(tokens, features, real)
    wanted = torch.tensor([example.intent for example in batch])
    loss, wrong = functional.cross_entropy(intents, wanted, reduction="sum"), intents.argmax(1) != wanted
    atoms = [(row, at, *role) for row, example in enumerate(batch) for at, role in example.atoms]
    rows, places_read, *roles = torch.tensor(atoms, dtype=torch.long).view(-1, 2 + len(factors)).T
    for factor, (score, role) in enumerate(zip(scores[rows, places_read].split(factors, 1), roles, strict=True)):
        used = (roles[0] > 0) | (factor == 0)
        loss = loss + functional.cross_entropy(score[used], role[used], reduction="sum")
        wrong[rows[used & (score.argmax(1) != role)]] = True
    return loss, int((~wrong).sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=16)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument("--work", type=Path, default=corpus.ROOT / "target" / "training")
    parser.add_argument("--out", type=Path, default=corpus.ROOT / "models" / "adapter.safetensors")
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    torch.manual_seed(args.seed)
    sizes, _ = corpus.through_corbel([])
    model = Labeller(sizes["features"], sum(sizes["factors"]), sizes["intents"])
    average = copy.deepcopy(model).eval()
    # The head and the features start from nothing, so they learn faster than the adapter.
    fresh = [model.features, *model.roles.parameters(), *model.intent.parameters()]
    groups = [{"params": model.layers.parameters(), "pace": 1}, {"params": fresh, "pace": 3}]
    optimizer = torch.optim.AdamW(groups, RATE, (0.9, 0.98), weight_decay=0.02, fused=True)
    args.work.mkdir(parents=True, exist_ok=True)
    checkpoint, done, steps = args.work / f"seed-{args.seed}.pt", 0.0, 0
    if checkpoint.exists():
        done, steps, *states = torch.load(checkpoint)
        for part, state in zip((model, average, optimizer), states, strict=True):
            part.load_state_dict(state)
    for epoch in range(int(done), args.epochs):
        cases, random, started = corpus.load(), Random(f"{args.seed} {epoch}"), time.monotonic()
        held = [case for case in cases if zlib.crc32(case.text.encode()) % HELD_OUT == 0]
        cases = [case for case in cases if zlib.crc32(case.text.encode()) % HELD_OUT]
        digest = hashlib.sha256("".join(case.marked for case in cases).encode()).hexdigest()
        todo = batches(examples(list(map(Augmenter(cases, random), cases + templates.generate(cases, random)))), random)
        for index in range(round((done - epoch) * len(todo)), len(todo)):
            (run(model, todo[index], sizes["factors"])[0] / 200).backward()
            # A batch holds requests of one length, and so mostly of one kind; a step takes two.
            if index % 2 == 0 and index + 1 < len(todo):
                continue
            steps, done = steps + 1, epoch + (index + 1) / len(todo)
            for group in optimizer.param_groups:
                # The rate is level, then falls to zero over the last two thirds.
                group["lr"] = group["pace"] * RATE * min(1, steps / WARM_UP, 1.5 * (1 - done / args.epochs))
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            for mean, now in zip(average.parameters(), model.parameters(), strict=True):
                mean.data.lerp_(now.data, max(1 - AVERAGING, 8 / (steps + 8)))
            if steps % 25 == 0 or done == epoch + 1:
                states = [part.state_dict() for part in (model, average, optimizer)]
                torch.save([done, steps, *states], checkpoint.with_suffix(".new"))
                checkpoint.with_suffix(".new").replace(checkpoint)
        with torch.no_grad():
            results = [run(average, batch, sizes["factors"]) for batch in batches(examples(held), random)]
        record = {"seed": args.seed, "epochs": epoch + 1, "steps": steps, "requests": len(cases), "corpus_sha256": digest}
        save_file(average.adapter(), args.out)
        args.out.with_suffix(".json").write_text(json.dumps(record, indent=2) + "\n")
        loss, right = (sum(column) for column in zip(*results, strict=True))
        tokens, seconds = sum(len(e.tokens) for batch in todo for e in batch), time.monotonic() - started
        print(f"epoch {epoch + 1}: {tokens} tokens, {seconds:.0f} s; held out: loss {loss / len(held):.2f}, "
              f"{right} of {len(held)} right in every role", flush=True)


if __name__ == "__main__":
    main()
