"""Trains the quick model's adapter on the corpus. A stopped run resumes from its last finished epoch."""

import argparse
import copy
import hashlib
import json
import time
import zlib
from collections import deque
from pathlib import Path
from random import Random

import corpus
import templates
import torch
from augment import Augmenter
from model import Tagger
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from examples import Example, batches, examples, stacked

RATE, WARM_UP, AVERAGING = 2e-3, 100, 0.995
HELD_OUT = 25  # One request in this many is only measured.
# The base model costs more than the adapter, so each epoch varies one share of the corpus anew, and keeps some old ones.
SHARES, KEPT = 4, 3


def run(model: Tagger, batch: list[Example], sizes: corpus.Json) -> tuple[Tensor, int]:
    """The summed loss, and the number of requests whose intent and every role are right."""
    states, real, features, atoms = stacked(batch)
    scores, factors = model(states, features, real), sizes["factors"]
    intents = (scores[..., sum(factors) :][..., : sizes["intents"]] * real[..., None]).sum(0) / real.sum(0)[:, None]
    wanted = torch.tensor([example.intent for example in batch])
    loss, wrong = functional.cross_entropy(intents, wanted, reduction="sum"), intents.argmax(1) != wanted
    pieces, requests, numbers, *roles = atoms.T
    # A phrase's words share one role, and where it ends is a matter of taste.
    weights = torch.where((numbers == 0) & (roles[0] > 0), 0.5, 1.0)
    read = scores[pieces, requests, : sum(factors)].split(factors, 1)
    for factor, (score, role) in enumerate(zip(read, roles, strict=True)):
        used = (roles[0] > 0) | (factor == 0)
        loss = loss + (functional.cross_entropy(score, role, reduction="none") * used * weights).sum()
        wrong[requests[used & (score.argmax(1) != role)]] = True
    return loss, int((~wrong).sum())


def varied(cases: list[corpus.Case], share: int, random: Random) -> list[Example]:
    chosen = [case for case in cases if zlib.crc32(case.text.encode()) % SHARES == share]
    return examples(list(map(Augmenter(cases, random), chosen + templates.generate(chosen, random))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=31)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--work", type=Path, default=corpus.ROOT / "target" / "training")
    parser.add_argument("--out", type=Path, default=corpus.ROOT / "models" / "adapter.safetensors")
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    torch.set_flush_denormal(True)
    sizes, _ = corpus.through_corbel([], "check")
    held = examples([case for case in corpus.load() if zlib.crc32(case.text.encode()) % HELD_OUT == 0])
    model = Tagger(sizes["features"], sizes["spelling"], sum(sizes["factors"]) + sizes["intents"])
    model.standardise(torch.cat([example.states for example in held]).float())
    average = copy.deepcopy(model).eval()
    optimizer = torch.optim.AdamW(model.parameters(), RATE, (0.9, 0.98), weight_decay=0.05, fused=True)
    args.work.mkdir(parents=True, exist_ok=True)
    checkpoint, done, steps = args.work / f"seed-{args.seed}.pt", 0, 0
    if checkpoint.exists():
        done, steps, *states = torch.load(checkpoint)
        for part, state in zip((model, average, optimizer), states, strict=True):
            part.load_state_dict(state)
    shares: list[deque[list[Example]]] = [deque(maxlen=KEPT) for _ in range(SHARES)]
    for epoch in range(done, args.epochs):
        random, started = Random(f"{args.seed} {epoch}"), time.monotonic()
        cases = [case for case in corpus.load() if zlib.crc32(case.text.encode()) % HELD_OUT]
        for share, kept in enumerate(shares):
            if not kept or share == epoch % SHARES:
                kept.append(varied(cases, share, random))
        chosen = [kept[-1 - (epoch - share) % SHARES % len(kept)] for share, kept in enumerate(shares)]
        todo, shown, seen = batches([example for share in chosen for example in share], random), time.monotonic(), 0.0
        for index, batch in enumerate(todo):
            loss = run(model, batch, sizes)[0]
            (loss / 200).backward()
            seen += loss.item()
            # A batch holds requests of one length, and so mostly of one kind; a step takes two.
            if index % 2 == 0 and index + 1 < len(todo):
                continue
            steps, left = steps + 1, 1 - (epoch + index / len(todo)) / args.epochs
            optimizer.param_groups[0]["lr"] = RATE * min(steps / WARM_UP, left)
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            for mean, now in zip(average.parameters(), model.parameters(), strict=True):
                mean.data.lerp_(now.data, max(1 - AVERAGING, 8 / (steps + 8)))
        torch.save([epoch + 1, steps, *(part.state_dict() for part in (model, average, optimizer))], args.work / "new")
        (args.work / "new").replace(checkpoint)
        digest = hashlib.sha256("".join(case.marked for case in cases).encode()).hexdigest()
        record = {
            "seed": args.seed,
            "epochs": epoch + 1,
            "steps": steps,
            "requests": len(cases),
            "corpus_sha256": digest,
        }
        save_file(average.adapter(), args.out)
        args.out.with_suffix(".json").write_text(json.dumps(record, indent=2) + "\n")
        with torch.no_grad():
            results = [run(average, batch, sizes) for batch in batches(held, random)]
        lost, right = (sum(column) for column in zip(*results, strict=True))
        print(
            f"epoch {epoch + 1}: {shown - started:.0f} + {time.monotonic() - shown:.0f} s, "
            f"loss {seen / sum(map(len, todo)):.2f}; held out: loss {lost / len(held):.2f}, "
            f"{right} of {len(held)} right in every role",
            flush=True,
        )


if __name__ == "__main__":
    main()
