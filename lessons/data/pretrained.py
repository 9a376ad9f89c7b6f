"""Find ResNet-18's weights and class names: in a folder, in Hugging Face's cache, or, only if asked, by downloading."""

import json
from pathlib import Path

import huggingface_hub
from safetensors import SafetensorError
from safetensors.numpy import load_file

from lessons.algorithms.resnet import ResNet18

# The weights come without class names. Every ImageNet model has the same 1,000, in the same order.
SOURCES = {"model.safetensors": "timm/resnet18.a1_in1k", "config.json": "microsoft/resnet-50"}
ADDRESSES = " and ".join(f"https://huggingface.co/{repo}/resolve/main/{name}" for name, repo in SOURCES.items())
PATIENCE = 4  # seconds


class NoWeights(Exception):
    """The message says why, and what to do."""


def fetch(repo: str, name: str, download: bool) -> Path:
    if isinstance(cached := huggingface_hub.try_to_load_from_cache(repo, name), str):
        return Path(cached)
    if not download:
        raise NoWeights("It has not been downloaded. To fetch it (47 MB, once), ask for download=True.")
    try:
        # The download itself retries for a long time, so first see whether anyone answers.
        huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(repo, name), timeout=PATIENCE)
        return Path(huggingface_hub.hf_hub_download(repo, name))
    except Exception as error:  # which errors these are depends on the client's HTTP library, and so on its version
        raise NoWeights(
            f"The download failed ({type(error).__name__}). Check the network and try again, "
            f"or save {ADDRESSES} in a folder, and name that folder."
        ) from error


def read_resnet(weights: Path, config: Path) -> ResNet18:
    try:
        labels = json.loads(config.read_bytes())["id2label"]
        return ResNet18(load_file(weights), [labels[str(n)].partition(",")[0] for n in range(len(labels))])
    except (OSError, ValueError, LookupError, TypeError, SafetensorError) as error:
        raise NoWeights(
            f"Cannot use {weights} and {config} ({type(error).__name__}: {error}). They should be copies of {ADDRESSES}"
        ) from error


def load_resnet(download: bool = False, folder: str | Path | None = None) -> ResNet18 | None:
    """Pretrained ResNet-18, or None with a printed reason. The network is used only for `download=True`, and once.

    `folder` holds your own copies of the files in `SOURCES`.
    """
    try:
        if folder is not None:
            return read_resnet(*(Path(folder).expanduser() / name for name in SOURCES))
        return read_resnet(*(fetch(repo, name, download) for name, repo in SOURCES.items()))
    except NoWeights as reason:
        print(f"Going on without ResNet-18. {reason}")
        return None
