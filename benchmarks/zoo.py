"""Real networks from torchvision, timm, transformers and Keras, with seeded random weights.

Each needs its own library, and Keras needs `KERAS_BACKEND=torch`. A name is `library/model`.
"""

import torch
from torch import nn

Example = tuple[nn.Module, torch.Tensor]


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


def _transformers(name: str) -> Example:
    from transformers import AutoConfig, AutoModel

    model = AutoModel.from_config(AutoConfig.for_model(name))
    is_text = model.main_input_name == "input_ids"
    return calibrated(_FirstResult(model), torch.randint(1000, (1, 64)) if is_text else torch.randn(1, 3, 224, 224))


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
