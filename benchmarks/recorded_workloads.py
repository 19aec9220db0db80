"""Real code from public libraries, with small random weights. Each function builds its model, and returns the run."""

import tempfile
from collections.abc import Callable

import torch

Run = Callable[[], object]


def _llama(attention: str = "sdpa"):
    from transformers import LlamaConfig, LlamaForCausalLM

    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 4, "num_key_value_heads": 2}
    return LlamaForCausalLM(LlamaConfig(vocab_size=100, num_hidden_layers=4, attn_implementation=attention, **sizes))


def generate(tokens: int = 12, attention: str = "eager") -> Run:
    model, prompt = _llama(attention).eval(), torch.randint(3, 100, (2, 16))
    options = {"max_new_tokens": tokens, "min_new_tokens": tokens, "pad_token_id": 0}
    return lambda: model.generate(prompt, attention_mask=torch.ones_like(prompt), **options)


def pipeline() -> Run:
    import transformers
    from PIL import Image

    config = transformers.SwinConfig(image_size=64, embed_dim=16, depths=[2, 2], num_heads=[2, 2], window_size=4)
    processor = transformers.ViTImageProcessor(size={"height": 64, "width": 64})
    model = transformers.SwinForImageClassification(config)
    classify = transformers.pipeline("image-classification", model=model, image_processor=processor, device="cpu")
    return lambda: classify([Image.new("RGB", (80, 80))] * 2)


def trainer() -> Run:
    from transformers import PrinterCallback, Trainer, TrainingArguments

    rows = [{"input_ids": row, "labels": row} for row in torch.randint(3, 100, (8, 16))]
    folder = tempfile.TemporaryDirectory()
    options = {"max_steps": 2, "report_to": [], "save_strategy": "no", "use_cpu": True, "disable_tqdm": True}
    training = Trainer(_llama(), TrainingArguments(folder.name, per_device_train_batch_size=4, **options), None, rows)
    training.remove_callback(PrinterCallback)
    return lambda: (training.train(), folder)


def diffusion() -> Run:
    from diffusers import DDPMPipeline, DDPMScheduler, UNet2DModel

    blocks = {"down_block_types": ("DownBlock2D", "AttnDownBlock2D"), "up_block_types": ("AttnUpBlock2D", "UpBlock2D")}
    pipe = DDPMPipeline(UNet2DModel(16, block_out_channels=(32, 32), layers_per_block=1, **blocks), DDPMScheduler())
    pipe.set_progress_bar_config(disable=True)
    return lambda: pipe(batch_size=2, num_inference_steps=3, output_type="np")


def _inference(model: torch.nn.Module, images: object) -> Run:
    return torch.no_grad()(lambda: model.eval()(images))


def timm_swin() -> Run:
    import timm

    model = timm.create_model("swin_tiny_patch4_window7_224", embed_dim=24, depths=(2, 2, 2, 2))
    return _inference(model, torch.rand(2, 3, 224, 224))


def timm_convnext() -> Run:
    import timm

    return _inference(timm.create_model("convnext_atto"), torch.rand(2, 3, 64, 64))


def resnet_training() -> Run:
    from torchvision.models import resnet18

    model = resnet18().to(memory_format=torch.channels_last)
    images = torch.rand(2, 3, 64, 64).contiguous(memory_format=torch.channels_last)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)

    def step() -> None:
        optimizer.zero_grad()
        model(images).square().mean().backward()
        optimizer.step()

    return step


def detection() -> Run:
    from torchvision.models.detection import fasterrcnn_mobilenet_v3_large_320_fpn as detector

    model = detector(weights=None, weights_backbone=None, num_classes=5, min_size=96, max_size=128)
    return _inference(model, [torch.rand(3, 96, 128), torch.rand(3, 100, 90)])


WORKLOADS: dict[str, Callable[[], Run]] = {
    each.__name__: each
    for each in (generate, pipeline, trainer, diffusion, timm_swin, timm_convnext, resnet_training, detection)
}
