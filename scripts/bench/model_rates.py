#!/usr/bin/env python3
"""Compare Corbel's prompt and generation rates with llama.cpp's, on one GGUF file and the same threads.

usage: model_rates.py smollm2-135m|smollm3-3b [--plain FILE.gguf] [--repeats 5]

Corbel's prepared model is rewritten in llama.cpp's layout, and both programs run that file in turn. Set CORBEL_HOME.
Needs scripts/requirements-bench.txt, which compiles llama.cpp for this processor. CORBEL_KERNELS=avx2 holds Corbel to
AVX2, and LLAMA_CPP_LIB_PATH names another build of llama.cpp.
"""

import argparse
import logging
import os
import pathlib
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import gguf
import llama_cpp
import numpy as np

CORBEL = ["cargo", "bench", "--quiet", "--bench", "model_rates", "--"]
WORK = [("prompt", 64), ("prompt", 512), ("generate", 32)]
THREADS = len(os.sched_getaffinity(0))


def plain_rows(tensor: gguf.ReaderTensor) -> np.ndarray:
    """Undo Corbel's panels: in each block of 32 rows, the scales, then four bytes of each row at a time."""
    size, rows = gguf.GGML_QUANT_SIZES[tensor.tensor_type][1], int(tensor.shape[1])
    blocks = np.asarray(tensor.data).reshape(rows // 32, -1, 32 * size)
    scales = blocks[..., :64].reshape(rows // 32, -1, 32, 2)
    quads = blocks[..., 64:].reshape(rows // 32, -1, size // 4, 32, 4).swapaxes(2, 3)
    return np.concatenate([scales, quads.reshape(*scales.shape[:3], -1)], axis=3).swapaxes(1, 2).reshape(rows, -1)


def write_plain(prepared: pathlib.Path, path: pathlib.Path) -> None:
    reader = gguf.GGUFReader(prepared)
    family = reader.fields["general.architecture"].contents()
    writer = gguf.GGUFWriter(path, family)
    writer.add_tokenizer_model("no_vocab")
    for key, field in reader.fields.items():
        if key.startswith(f"{family}."):
            writer.add_key_value(key, field.contents(), field.types[0])
    head = reader.fields[f"{family}.embedding_length"].contents()
    head //= reader.fields[f"{family}.attention.head_count"].contents()
    for tensor in (tensor for tensor in reader.tensors if not tensor.name.startswith("tokenizer.")):
        name = tensor.name.removesuffix(".panels")
        data = np.asarray(tensor.data).ravel() if name == tensor.name else plain_rows(tensor)
        if ".attn_q." in name or ".attn_k." in name:
            data = data.reshape(-1, 2, head // 2, data.shape[1]).swapaxes(1, 2).reshape(data.shape)
        if name == "token_embd.weight":
            writer.add_vocab_size(len(data))
        writer.add_tensor(name, data, raw_dtype=tensor.tensor_type)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


class LlamaCpp:
    def __init__(self, path: pathlib.Path) -> None:
        logging.getLogger("llama-cpp-python").setLevel(logging.ERROR)
        llama_cpp.llama_backend_init()
        settings = llama_cpp.llama_context_default_params()
        settings.n_ctx = 1024
        settings.n_threads = settings.n_threads_batch = THREADS
        model = llama_cpp.llama_model_load_from_file(bytes(path), llama_cpp.llama_model_default_params())
        context = model and llama_cpp.llama_init_from_model(model, settings)
        vocabulary = model and llama_cpp.llama_model_get_vocab(model)
        memory = context and llama_cpp.llama_get_memory(context)
        if not (context and vocabulary and memory):
            raise RuntimeError(f"llama.cpp could not load {path}")
        self.context, self.memory, self.tokens = context, memory, llama_cpp.llama_vocab_n_tokens(vocabulary)

    def run(self, work: str, count: int) -> tuple[float, int]:
        tokens = [1000 + index % 7 for index in range(count)]
        llama_cpp.llama_memory_clear(self.memory, False)
        started = time.perf_counter()
        for batch in [tokens] if work == "prompt" else [[token] for token in tokens]:
            ids = (llama_cpp.llama_token * len(batch))(*batch)
            if llama_cpp.llama_decode(self.context, llama_cpp.llama_batch_get_one(ids, len(batch))):
                raise RuntimeError("llama.cpp could not decode")
        rate = count / (time.perf_counter() - started)
        logits = np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(self.context, -1), (self.tokens,))
        return rate, int(logits.argmax())


def read_bandwidth() -> float:
    """Bytes a second that all the threads together read from memory."""
    parts = [np.ones(2**27 // THREADS, dtype=np.uint64) for _ in range(THREADS)]
    rates = []
    with ThreadPoolExecutor(THREADS) as pool:
        for _ in range(5):
            started = time.perf_counter()
            list(pool.map(np.max, parts))
            rates.append(2**30 / (time.perf_counter() - started))
    return max(rates)


def compare(path: pathlib.Path, repeats: int) -> None:
    theirs, bandwidth = LlamaCpp(path), read_bandwidth()
    with subprocess.Popen([*CORBEL, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as corbel:

        def ours(work: str, count: int) -> tuple[float, int]:
            assert corbel.stdin and corbel.stdout
            time.sleep(0.3)  # llama.cpp's threads spin for a while after their work.
            print(work, count, file=corbel.stdin, flush=True)
            rate, token = corbel.stdout.readline().split()
            return float(rate), int(token)

        ours("prompt", 8)
        theirs.run("prompt", 8)
        for work, count in WORK:
            runs = [(*ours(work, count), *theirs.run(work, count)) for _ in range(repeats)]
            rates, _, peers, _ = zip(*runs)
            ratios, rate = [a / b for a, b in zip(rates, peers)], statistics.median(rates)
            share = f", {rate * path.stat().st_size / bandwidth:.0%} of {bandwidth / 1e9:.0f} GB/s"
            print(
                f"{work} {count}: Corbel {rate:.1f}, llama.cpp {statistics.median(peers):.1f} tokens/s, "
                f"{statistics.median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f}), "
                f"{'same' if runs[0][1] == runs[0][3] else 'ANOTHER'} next token{share if work == 'generate' else ''}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", choices=["smollm2-135m", "smollm3-3b"])
    parser.add_argument("--plain", type=pathlib.Path, help="keep the rewritten file here, or use it if it exists")
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        plain = args.plain or pathlib.Path(scratch, "plain.gguf")
        if not plain.exists():
            subprocess.run([*CORBEL, args.model], input="", check=True, text=True)
            write_plain(pathlib.Path(os.environ["CORBEL_HOME"], "models", args.model, f"{args.model}.gguf"), plain)
        compare(plain.resolve(), args.repeats)


if __name__ == "__main__":
    main()
