"""tf-tts-lite: the checkout's own tf_tts package, with only what speaking through LiteRT needs."""

import re
import shutil
from pathlib import Path

from setuptools import find_packages, setup
from setuptools.command.sdist import sdist

# The package lies beside this folder in a checkout, and inside it in a source distribution.
ROOT = Path("." if Path("tf_tts").is_dir() else "..")
MEDIA = "av>=17"
NUMBERS = ["babel>=2.17", "unicode-rbnf>=2.4.1"]
PLAY = "miniaudio>=1.71"
VERSION = re.findall(r'__version__ = "(.+)"', (ROOT / "tf_tts" / "__init__.py").read_text(encoding="utf-8"))[0]


class SelfContainedSdist(sdist):
    """setuptools cannot put a file from outside this folder into the archive."""

    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, [name for name in files if not name.startswith("..")])
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / "tf_tts", Path(base_dir, "tf_tts"), ignore=ignored, dirs_exist_ok=True)
        shutil.copyfile(ROOT / "LICENSE", Path(base_dir, "LICENSE"))


setup(
    name="tf-tts-lite",
    version=VERSION,
    description="Text to speech with tf_tts's voices, without TensorFlow.",
    license="MIT",
    python_requires=">=3.10",
    # Every module ships, so that a command which needs TensorFlow can say what to install.
    packages=find_packages(ROOT, include=["tf_tts", "tf_tts.*"]),
    package_dir={"tf_tts": (ROOT / "tf_tts").as_posix()},
    package_data={
        "tf_tts": ["py.typed"],
        "tf_tts.packs": ["built_in/**/*.json", "built_in/**/*.tflite", "built_in/**/*.txt"],  # no weights
        "tf_tts.serving": ["page/*"],
        "tf_tts.text": ["*.gz", "*.txt", "data/*"],
    },
    include_package_data=False,
    data_files=[("share/doc/tf-tts-lite", [(ROOT / "LICENSE").as_posix()])],
    entry_points={"console_scripts": ["tf-tts = tf_tts.__main__:main"]},
    install_requires=[
        "absl-py>=2.1",
        "ai-edge-litert>=2.4.1",  # see ../setup.py
        "defusedxml>=0.7.1",
        "filelock>=3.21",
        "markdown-it-py>=3",
        "mdit-py-plugins>=0.4.1",
        f"{PLAY}; python_version >= '3.11' or platform_machine != 'aarch64'",  # wherever it has a wheel
        "numpy>=1.26",
        "pyyaml>=6",
        "soundfile>=0.13",
        "soxr>=0.3.2",
        "tqdm>=4.66",
        "turbohtml>=1.14.1",
        "webencodings>=0.5.1",
    ],
    extras_require={
        "espeak": [*NUMBERS, "espeakng-loader>=0.2.4"],  # which holds espeak-ng, and so is GPL
        "docx": ["python-docx>=1.2"],
        "pdf": ["pypdfium2>=5.6"],
        "hub": ["huggingface-hub>=0.34"],
        "media": [MEDIA],
        "serve": [
            MEDIA,
            "fastapi>=0.115.7",
            "ifaddr>=0.2",
            "prometheus-client>=0.20",
            "starlette>=0.42",
            "uvicorn[standard]>=0.44",
            "wyoming>=1.11",
            "zeroconf>=0.147",
        ],
        "transcribe": [MEDIA, "faster-whisper>=1.2.1", "rapidfuzz>=3", "safetensors>=0.4"],
        "play": [PLAY],
        "numbers": NUMBERS,
        "plot": ["matplotlib>=3.7"],
    },
    cmdclass={"sdist": SelfContainedSdist},
)
