"""Pre-trained BERT as a reader of characters, with low-rank adapters on its upper layers. Needs the ``bert`` extra."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers

from eerecover.errors import ModelError, needs_extra

ENCODER = "google-bert/bert-base-chinese"
REVISION = "8f23c25b06e129b6c986331a13d8d025a92cf0ea"  # the adapters fit these weights, whatever the hub serves later
# BERT's middle layers know most about syntax, so its last three are left out. The first six are never trained, which
# lets training compute their states once.
FROZEN_LAYERS = 6
LAYERS = 9
_ADAPTED_PARTS = ("query", "key", "value", "dense")
_RANK = 16


def load_bert(source: str, model_class: Any, **settings: Any) -> tuple[Any, Any]:
    """Return the tokenizer and the model from the hub or a folder. Only safetensors are read, which run no code."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    revision = REVISION if source == ENCODER else "main"  # a folder has no revisions, and ignores it
    try:
        tokenizer = transformers.BertTokenizer.from_pretrained(source, revision=revision, do_lower_case=True)
        return tokenizer, model_class.from_pretrained(source, revision=revision, use_safetensors=True, **settings)
    except (OSError, ValueError, RuntimeError) as error:
        raise ModelError(
            f"{source}: cannot load BERT ({str(error).splitlines()[0]}); connect to the model hub once, "
            f"or download {ENCODER} elsewhere and name its folder with --encoder"
        ) from error


class Layers(torch.nn.Module):
    """Some of BERT's layers, one after another."""

    def __init__(self, layers: Sequence[torch.nn.Module]) -> None:
        super().__init__()
        self.layers = torch.nn.ModuleList(layers)

    def forward(self, states: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        for layer in self.layers:
            states = layer(states, None if mask is None else mask[:, None, None])
        return states


class FrozenBert(torch.nn.Module):
    """BERT's embeddings and lower layers, and the upper layers as they are before an adapter is added."""

    def __init__(self, source: str = ENCODER) -> None:
        super().__init__()
        tokenizer, model = load_bert(source, transformers.BertModel, num_hidden_layers=LAYERS, add_pooling_layer=False)
        model.requires_grad_(False)
        self.vocabulary: dict[str, int] = tokenizer.get_vocab()
        self.width: int = model.config.hidden_size
        self.embeddings = model.embeddings
        self.lower = Layers(model.encoder.layer[:FROZEN_LAYERS])
        self.upper = Layers(model.encoder.layer[FROZEN_LAYERS:])
        self.eval()

    def embed(self, text: str) -> torch.Tensor:
        """Return a batch of one with a vector for [CLS], for each character of folded text, and for [SEP]."""
        tokens = ["[CLS]"]
        for previous, character in zip(f" {text}", text, strict=False):
            continues = (previous + character).isascii() and (previous + character).isalnum()
            tokens.append(f"##{character}" if continues else character)
        numbers = [self.vocabulary.get(token, self.vocabulary["[UNK]"]) for token in [*tokens, "[SEP]"]]
        device = self.embeddings.word_embeddings.weight.device
        embedded: torch.Tensor = self.embeddings(torch.tensor([numbers], device=device))
        return embedded


def add_adapters(layers: Layers) -> Layers:
    """Give each linear map of the layers a trainable low-rank adapter (LoRA), in place."""
    with needs_extra("the model bert", "bert"):
        import peft
    config = peft.LoraConfig(r=_RANK, lora_alpha=2 * _RANK, target_modules=list(_ADAPTED_PARTS))
    peft.inject_adapter_in_model(config, layers)
    return layers
