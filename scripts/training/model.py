"""The adapter in PyTorch: residual bidirectional LSTM layers on the base model's states. See `src/llm/tagger.rs`."""

import torch
from torch import Tensor, nn
from torch.nn import functional

BASE, LAYERS = 576, 3
DROPOUT = 0.15
# How often a piece loses its state, its embedding or its spelling, so that no one of them is relied on.
HIDDEN = (0.15, 0.12, 0.3)


def normalised(states: Tensor) -> Tensor:
    return functional.rms_norm(states, states.shape[-1:], eps=1e-5)


class Tagger(nn.Module):
    shift: Tensor
    scale: Tensor

    def __init__(self, features: int, spelling: int, outputs: int, width: int = 320, gated: int = 256) -> None:
        super().__init__()
        self.spelling = spelling
        self.register_buffer("shift", torch.zeros(2 * BASE))
        self.register_buffer("scale", torch.ones(2 * BASE))
        self.input = nn.Linear(2 * BASE, width)
        self.features = nn.Parameter(torch.randn(features, width) * 0.2)
        self.features.data[spelling:] *= 0.1
        self.layers = nn.ModuleList(nn.LSTM(width, width // 2, bidirectional=True) for _ in range(LAYERS))
        for name, bias in self.layers.named_parameters():
            if "bias_ih" in name:
                bias.data[width // 2 : width] += 1  # Forget gates start open.
        self.gate, self.up = nn.Linear(width, gated), nn.Linear(width, gated)
        self.scores = nn.Linear(gated, -(-outputs // 32) * 32)

    def standardise(self, inputs: Tensor) -> None:
        """Takes each input's mean and spread from a sample."""
        self.shift, self.scale = -inputs.mean(0), 0.5 / inputs.std(0).clamp(min=0.02)

    def dropped(self, states: Tensor) -> Tensor:
        """One mask serves all of a request's pieces."""
        return states * functional.dropout(torch.ones(1, *states.shape[1:]), DROPOUT) if self.training else states

    def forward(self, inputs: Tensor, features: Tensor, real: Tensor) -> Tensor:
        """Scores by piece and request. `features` has a row of (piece, request, feature); `real` is false on padding."""
        length, batch, _ = inputs.shape
        inputs = inputs.float().add_(self.shift).mul_(self.scale)
        if self.training:
            kept = torch.rand(length, batch, 3) >= torch.tensor(HIDDEN)
            inputs.view(length, batch, 2, BASE).mul_(kept[..., :2, None])
            features = features[(features[:, 2] < self.spelling) | kept[features[:, 0], features[:, 1], 2]]
        rows = self.features.index_select(0, features[:, 2])
        states = self.input(inputs).flatten(0, 1).index_add(0, features[:, 0] * batch + features[:, 1], rows)
        states = states.view(length, batch, -1)
        for layer in self.layers:
            states = states + layer(self.dropped(normalised(states)) * real[..., None])[0]
        states = self.dropped(normalised(states))
        scores: Tensor = self.scores(functional.silu(self.gate(states)) * self.up(states))
        return scores

    def adapter(self) -> dict[str, Tensor]:
        """The tensors that Corbel embeds."""
        tensors = {}
        for name, tensor in self.state_dict().items():
            if name.startswith("layers."):
                _, layer, rest = name.split(".")
                kind, source, *_ = rest.split("_")
                way = "backward" if rest.endswith("reverse") else "forward"
                name = f"{layer}.{way}.{'input' if source == 'ih' else 'hidden'}.{kind}"
            tensors[f"tagger.{name}"] = tensor.half()
        return tensors
