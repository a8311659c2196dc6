# Sourced by the scripts that test on the oldest and the newest Python. They need micromamba.
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

OLDEST_PYTHON=3.10
NEWEST_PYTHON=3.14 # the newest for which ai-edge-litert has a wheel

# Unlike pip, uv can install the declared minimums. It also takes a fraction of the time.
# The locks on setup.py let these scripts run side by side.
uv() {
  (flock 9 && use_environment .venv-uv uv) 9<"$root/setup.py" || return
  "$root/.venv-uv/bin/uv" "$@"
}

# Prints the path of conda-forge's Python, and installs it in the checkout if need be.
conda_python() { # VERSION
  local python=$root/.venv-python$1
  if ! command -v micromamba >/dev/null; then
    echo "error: this needs micromamba, to get Python $1 from conda-forge. Install it, and put it on PATH." >&2
    return 2
  fi
  (
    flock 9
    [ -x "$python/bin/python" ] ||
      micromamba create --quiet --yes --prefix "$python" --override-channels --channel conda-forge "python=$1"
  ) 9<"$root/setup.py" >&2 || return
  echo "$python/bin/python"
}

# Makes a virtual environment afresh, so that "newest" means today's, and installs into it.
new_environment() { # FOLDER PYTHON_VERSION UV_PIP_INSTALL_ARGUMENT...
  local python
  python=$(conda_python "$2") || return
  uv venv --quiet --clear --python "$python" "$1"
  uv pip install --quiet --python "$1" "${@:3}"
}

# Adds what only the tests need, and changes the version of nothing that is there.
add_test_tools() { # FOLDER REQUIREMENT...
  uv pip freeze --quiet --python "$1" | grep == >"$1/installed.txt"
  uv pip install --quiet --python "$1" --constraints "$1/installed.txt" pytest "${@:2}"
}

# Names to the tests a Python with Piper, which is GPL, and the last sherpa-onnx that has espeak-ng.
use_test_piper() {
  new_environment "$root/.venv-piper" 3.11 piper-tts==1.8.0 sherpa-onnx==1.13.8
  export TF_TTS_TEST_PIPER=$root/.venv-piper/bin/python
}

# Names the smallest Whisper to the tests, and fetches it with the given Python if need be.
use_test_recognizer() { # PYTHON
  [ -n "${TF_TTS_TEST_RECOGNIZER:-}" ] || TF_TTS_TEST_RECOGNIZER=$("$1" -c '
from huggingface_hub import snapshot_download
print(snapshot_download("openai/whisper-tiny", allow_patterns=["*.json", "*.txt", "*.safetensors"]))')
  export TF_TTS_TEST_RECOGNIZER
}
