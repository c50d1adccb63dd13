"""The quick model in PyTorch: SmolLM2's first layers, unmasked, with a LoRA adapter and a labelling head."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
LAYERS, RANK, SCALE = 12, 32, 2.0
WIDTH, HEAD, HEADS, KV_HEADS, ROPE_BASE, EPSILON = 576, 64, 9, 3, 100_000.0, 1e-5
# Projections of one input are computed together and share the adapter's first factor.
GROUPS = {"self_attn": (("q", "k", "v"), ("o",)), "mlp": (("gate", "up"), ("down",))}
HALF = torch.bfloat16 if torch.backends.mkldnn.is_available() and torch.cpu._is_avx512_bf16_supported() else torch.float32


def normalised(states: Tensor) -> Tensor:
    return functional.rms_norm(states, (WIDTH,), eps=EPSILON)


class Adapted(nn.Module):
    """Frozen projections plus a trained low-rank update."""

    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        self.sizes = {name: len(weight) for name, weight in weights.items()}
        self.weight = torch.cat(list(weights.values())).to(HALF)
        self.transposed = self.weight.T.contiguous()
        outputs, inputs = self.weight.shape
        self.a = nn.Parameter(torch.empty(RANK, inputs).uniform_(-(inputs**-0.5), inputs**-0.5))
        self.b = nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs.to(HALF)
        low = inputs @ self.a.to(HALF).T
        return torch.addmm(low @ (SCALE * self.b).to(HALF).T, inputs, self.transposed)


class Layer(nn.Module):
    def __init__(self, base: dict[str, Tensor], index: int) -> None:
        super().__init__()
        prefix = f"model.layers.{index}"
        self.norms = [base[f"{prefix}.{name}_layernorm.weight"].float() for name in ("input", "post_attention")]
        self.qkv, self.out, self.gate_up, self.down = (
            Adapted({name: base[f"{prefix}.{block}.{name}_proj.weight"] for name in names})
            for block, groups in GROUPS.items()
            for names in groups
        )

    def forward(self, states: Tensor, mask: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
        batch, length = mask.shape[0], mask.shape[-1]
        heads = self.qkv(normalised(states) * self.norms[0]).view(batch, length, -1, HEAD).transpose(1, 2)
        turned, values = heads.float().split([HEADS + KV_HEADS, KV_HEADS], 1)
        turned = turned * cos + turned.roll(HEAD // 2, -1) * sin
        mixed = functional.scaled_dot_product_attention(turned[:, :HEADS], turned[:, HEADS:], values, mask, enable_gqa=True)
        states = states + self.out(mixed.transpose(1, 2).reshape(-1, WIDTH))
        gate, up = self.gate_up(normalised(states) * self.norms[1]).chunk(2, -1)
        result: Tensor = states + self.down(functional.silu(gate) * up)
        return result


class Labeller(nn.Module):
    def __init__(self, features: int, roles: int, intents: int) -> None:
        super().__init__()
        base = load_file(hf_hub_download(REPOSITORY, "model.safetensors"))
        self.embedding = base["model.embed_tokens.weight"].float()
        self.features = nn.Parameter(0.02 * torch.randn(features, WIDTH))
        self.layers = nn.ModuleList(Layer(base, index) for index in range(LAYERS))
        self.roles, self.intent = nn.Linear(WIDTH, roles), nn.Linear(WIDTH, intents)

    def forward(self, tokens: Tensor, features: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        """Role scores for each token and intent scores for each request; `real` is false on padding."""
        batch, length = tokens.shape
        angles = torch.outer(torch.arange(length), ROPE_BASE ** (-torch.arange(0, HEAD, 2) / HEAD))
        cos, sin = torch.cat([angles.cos()] * 2, -1), torch.cat([-angles.sin(), angles.sin()], -1)
        mask = real[:, None, None, :].repeat(1, 1, length, 1)
        mask[:, :, 0, 1:] = False  # The first token is the attention sink that it was in pretraining.
        states = (self.embedding[tokens] + features @ self.features).view(-1, WIDTH)
        for layer in self.layers:
            states = layer(states, mask, cos, sin)
        states = functional.dropout(normalised(states), 0.1, self.training).view(batch, length, WIDTH)
        pooled = (states[:, 1:] * real[:, 1:, None]).sum(1) / real[:, 1:].sum(1, keepdim=True)
        return self.roles(states), self.intent(pooled)

    def adapter(self) -> dict[str, Tensor]:
        """The tensors that Corbel embeds."""
        tensors: dict[str, Tensor] = {"features": self.features}
        for name, head in (("roles", self.roles), ("intent", self.intent)):
            tensors |= {f"head.{name}.weight": head.weight, f"head.{name}.bias": head.bias}
        for index, layer in enumerate(self.layers):
            for group in (module for module in layer.modules() if isinstance(module, Adapted)):
                for name, b in zip(group.sizes, (SCALE * group.b).split(list(group.sizes.values())), strict=True):
                    tensors |= {f"layers.{index}.{name}.a": group.a, f"layers.{index}.{name}.b": b}
        return {name: tensor.detach().half().clone() for name, tensor in tensors.items()}
