"""Real networks from torchvision, timm, transformers and Keras, with seeded random weights.

Each needs its own library, and Keras needs `KERAS_BACKEND=torch`. A name is `library/model`.
"""

import torch
from torch import nn

Example = tuple[nn.Module, torch.Tensor]
CACHED_TOKENS = 2048
_SMALL = {"hidden_size": 256, "intermediate_size": 1024, "num_attention_heads": 4, "num_hidden_layers": 4}
_DECODER = {"hidden_size": 512, "intermediate_size": 1376, "num_hidden_layers": 6, "vocab_size": 8000}
_DECODER |= {"num_attention_heads": 8, "num_key_value_heads": 2, "max_position_embeddings": 4096}
_CONFIGS = {
    "wav2vec2": _SMALL | {"conv_dim": (256,) * 7, "feat_extract_norm": "layer", "do_stable_layer_norm": True},
    "wav2vec2-bert": _SMALL,
    "llama_decode": _DECODER | {"attn_implementation": "eager"},
    "qwen2": _DECODER | {"use_cache": False},
    "timesformer": _SMALL | {"image_size": 112, "num_frames": 8},
}
_SHAPES = {
    "wav2vec2": (1, 48_000),
    "wav2vec2-bert": (1, 200, 160),
    "qwen2": (2, 64),
    "timesformer": (1, 8, 3, 112, 112),
}


def example(name: str) -> Example:
    library, model = name.split("/")
    torch.manual_seed(0)
    return {"torchvision": _torchvision, "timm": _timm, "transformers": _transformers, "keras": _keras}[library](model)


def calibrated(model: nn.Module, x: torch.Tensor) -> Example:
    """With fresh statistics, a deep network's values fade to nothing, and any two results would be equal."""
    for norm in (each for each in model.modules() if isinstance(each, nn.modules.batchnorm._BatchNorm)):
        norm.momentum = 1.0
    if x.is_floating_point():
        with torch.no_grad():
            model.train()(torch.randn(2, *x.shape[1:]))
    return model.eval(), x


def _torchvision(name: str) -> Example:
    from torchvision.models import get_model

    shape = (1, 3, 8, 56, 56) if name == "r2plus1d_18" else (1, 3, 224, 224)
    return calibrated(get_model(name), torch.randn(shape))


def _timm(name: str) -> Example:
    from timm import create_model

    model = create_model(name)
    return calibrated(model, torch.randn(1, *model.default_cfg["input_size"]))


class _FirstResult(nn.Module):
    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.model(x)[0]


class _DecodeStep(nn.Module):
    """One token of a language model, always after the same cached ones. It returns the logits and the longer cache."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model, config = model, model.config
        shape = (config.num_hidden_layers, 2, 1, config.num_key_value_heads, CACHED_TOKENS, config.head_dim)
        self.register_buffer("cached", torch.randn(shape))

    def forward(self, token: torch.Tensor) -> tuple[torch.Tensor, ...]:
        from transformers import DynamicCache

        cache = DynamicCache(config=self.model.config)
        for layer, (keys, values) in zip(cache.layers, self.cached, strict=True):
            layer.lazy_initialization(keys, values)
            layer.keys, layer.values = keys, values
        logits = self.model(token, past_key_values=cache).logits
        return logits, *(each for layer in cache.layers for each in (layer.keys, layer.values))


def _transformers(name: str) -> Example:
    from transformers import AutoConfig, AutoModel, AutoModelForCausalLM

    config = AutoConfig.for_model(name.removesuffix("_decode"), **_CONFIGS.get(name, {}))
    if name.endswith("_decode"):
        return _DecodeStep(AutoModelForCausalLM.from_config(config)).eval(), torch.randint(1000, (1, 1))
    model = AutoModel.from_config(config)
    if model.main_input_name == "input_ids":
        return calibrated(_FirstResult(model), torch.randint(1000, _SHAPES.get(name, (1, 64))))
    return calibrated(_FirstResult(model), torch.randn(_SHAPES.get(name, (1, 3, 224, 224))))


def _keras(name: str) -> Example:
    import keras

    keras.utils.set_random_seed(0)
    model = getattr(keras.applications, name)(weights=None, classifier_activation=None)
    for layer in model.layers:
        if isinstance(layer, keras.layers.BatchNormalization):
            layer.momentum = 0.0
    with torch.no_grad():
        model(torch.randn(2, 224, 224, 3), training=True)
    return model.eval(), torch.randn(1, 224, 224, 3)
