"""llama.cpp as a peer, running one of Corbel's prepared models. LLAMA_CPP_LIB_PATH names another build of it."""

import logging
import os
import pathlib
import time

import gguf
import llama_cpp
import numpy as np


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
        settings.n_ctx = 2048
        settings.n_threads = settings.n_threads_batch = len(os.sched_getaffinity(0))
        model = llama_cpp.llama_model_load_from_file(bytes(path), llama_cpp.llama_model_default_params())
        context = model and llama_cpp.llama_init_from_model(model, settings)
        vocabulary = model and llama_cpp.llama_model_get_vocab(model)
        memory = context and llama_cpp.llama_get_memory(context)
        if not (context and vocabulary and memory):
            raise RuntimeError(f"llama.cpp could not load {path}")
        self.context, self.memory, self.tokens = context, memory, llama_cpp.llama_vocab_n_tokens(vocabulary)

    def run(self, prompt: int, written: int) -> tuple[float, int]:
        """The seconds to read `prompt` tokens at once and then `written` one by one, and the likeliest next token."""
        tokens = [1000 + index % 7 for index in range(prompt + written)]
        llama_cpp.llama_memory_clear(self.memory, False)
        started = time.perf_counter()
        for batch in filter(None, [tokens[:prompt], *([token] for token in tokens[prompt:])]):
            ids = (llama_cpp.llama_token * len(batch))(*batch)
            if llama_cpp.llama_decode(self.context, llama_cpp.llama_batch_get_one(ids, len(batch))):
                raise RuntimeError("llama.cpp could not decode")
        seconds = time.perf_counter() - started
        logits = np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(self.context, -1), (self.tokens,))
        time.sleep(0.3)  # Its threads spin for a while after their work.
        return seconds, int(logits.argmax())
