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

# Makes a virtual environment afresh, so that "newest" means today's, and installs into it.
new_environment() { # FOLDER PYTHON_VERSION UV_PIP_INSTALL_ARGUMENT...
  local python=$root/.venv-python$2
  if ! command -v micromamba >/dev/null; then
    echo "error: this needs micromamba, to get Python $2 from conda-forge. Install it, and put it on PATH." >&2
    return 2
  fi
  (
    flock 9
    [ -x "$python/bin/python" ] ||
      micromamba create --quiet --yes --prefix "$python" --override-channels --channel conda-forge "python=$2"
  ) 9<"$root/setup.py"
  uv venv --quiet --clear --python "$python/bin/python" "$1"
  uv pip install --quiet --python "$1" "${@:3}"
}

# Adds what only the tests need, and changes the version of nothing that is there.
add_test_tools() { # FOLDER REQUIREMENT...
  uv pip freeze --quiet --python "$1" | grep == >"$1/installed.txt"
  uv pip install --quiet --python "$1" --constraints "$1/installed.txt" pytest "${@:2}"
}

# Names the smallest Whisper to the tests, and fetches it with the given Python if need be.
use_test_recognizer() { # PYTHON
  [ -n "${TF_TTS_TEST_RECOGNIZER:-}" ] || TF_TTS_TEST_RECOGNIZER=$("$1" -c '
from huggingface_hub import snapshot_download
print(snapshot_download("openai/whisper-tiny", allow_patterns=["*.json", "*.txt", "*.safetensors"]))')
  export TF_TTS_TEST_RECOGNIZER
}
