import re
from pathlib import Path

from setuptools import find_packages, setup

HERE = Path(__file__).parent
LITERT = "ai-edge-litert>=2.4.1"  # earlier ones can give wrong audio for a second input of the same length
DOCX, PDF = "python-docx>=1.2", "pypdfium2>=5.6"
ESPEAK = "espeakng-loader>=0.2.4"  # which holds espeak-ng, and so is GPL
MEDIA = "av>=17"
NUMBERS = ["babel>=2.17", "unicode-rbnf>=2.4.1"]
PLAY = "miniaudio>=1.71"
SERVE = [
    MEDIA,
    "fastapi>=0.115.7",
    "ifaddr>=0.2",
    "prometheus-client>=0.20",
    "starlette>=0.42",
    "uvicorn[standard]>=0.44",
    "wyoming>=1.11",
    "zeroconf>=0.147",
]
WHISPER = [MEDIA, "faster-whisper>=1.2.1", "rapidfuzz>=3", "safetensors>=0.4"]
VERSION = re.findall(r'__version__ = "(.+)"', (HERE / "tf_tts" / "__init__.py").read_text(encoding="utf-8"))[0]
# Elsewhere, TensorFlow runs the bundled voice.
HAS_LITERT_WHEEL = (
    "python_version < '3.15' and ("
    "(sys_platform == 'linux' and (platform_machine == 'x86_64' or platform_machine == 'aarch64'))"
    " or (sys_platform == 'darwin' and platform_machine == 'arm64')"
    " or (sys_platform == 'win32' and platform_machine == 'AMD64'))"
)

setup(
    name="tf_tts",
    version=VERSION,
    description="Text to speech on TensorFlow: from a folder of recordings to a served voice.",
    long_description=(HERE / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.10",
    # The flagfiles ship inside the package from their one copy in flags/.
    packages=[*find_packages(include=["tf_tts", "tf_tts.*"]), "tf_tts.flags"],
    package_dir={"tf_tts.flags": "flags"},
    package_data={
        "tf_tts": ["py.typed"],
        "tf_tts.packs": ["built_in/**/*"],
        "tf_tts.flags": ["*.flags"],
        "tf_tts.serving": ["page/*"],
        "tf_tts.text": ["*.gz", "*.txt", "data/*"],
    },
    entry_points={"console_scripts": ["tf-tts = tf_tts.__main__:main"]},
    install_requires=[
        "absl-py>=2.1",
        f"{LITERT}; {HAS_LITERT_WHEEL}",
        "defusedxml>=0.7.1",
        "filelock>=3.21",
        "keras>=3.3",
        "librosa>=0.10.2",
        "matplotlib>=3.7",
        "markdown-it-py>=3",
        "mdit-py-plugins>=0.4.1",
        f"{PLAY}; python_version >= '3.11' or platform_machine != 'aarch64'",  # wherever it has a wheel
        "numpy>=1.26",
        "pyyaml>=6",
        "scipy>=1.11",
        "soundfile>=0.13",
        "soxr>=0.3.2",
        "tensorboard>=2.16.2",
        "tensorflow>=2.16.2",
        "tqdm>=4.66",
        "turbohtml>=1.14.1",
        "webencodings>=0.5.1",
    ],
    extras_require={
        "gpu": ["tensorflow[and-cuda]"],
        # tensorflow-io's native code loads only beside the TensorFlow that it was built for.
        # It has no wheels for Windows, or for Python 3.13 and later.
        "io": ["boto3>=1.36", "tensorflow==2.16.2", "tensorflow-io==0.37.1"],
        # pesq compiles ITU's reference code, which has terms of its own.
        "pesq": ["pesq>=0.0.4"],
        "espeak": [*NUMBERS, ESPEAK],
        "piper": [ESPEAK, "onnx>=1.17", "onnxruntime>=1.20", "tf2onnx>=1.17"],
        "docx": [DOCX],
        "pdf": [PDF],
        "hub": ["huggingface-hub>=0.34"],
        "media": [MEDIA],
        "serve": SERVE,
        "transcribe": WHISPER,
        "play": [PLAY],
        "numbers": NUMBERS,
        "tune": ["ray[tune]>=2.44"],
        "umap": ["umap-learn>=0.5.8"],
        "wer": WHISPER,
        "dev": [
            *SERVE,
            DOCX,
            PDF,
            "mypy",
            "openai",
            "pytest",
            "pytest-xdist",
            "ruff",
            "types-setuptools",
            "types-tqdm",
        ],
    },
)
