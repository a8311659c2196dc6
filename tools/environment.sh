# Sourced by the scripts beside it. `use_environment NAME REQUIREMENT...` makes a virtual environment in the
# checkout if need be, installs into it whenever setup.py or the requirements change, and puts it on PATH.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

use_environment() {
  local venv=$root/$1 stamp
  shift
  stamp=$({ echo "$root $*"; cat "$root/setup.py"; } | cksum)
  if [ "$(cat "$venv/ready" 2>/dev/null)" != "$stamp" ]; then
    echo "Installing into $venv, which takes a few minutes the first time." >&2
    "${PYTHON:-python3}" -m venv "$venv"
    (cd "$root" && "$venv/bin/python" -m pip install --quiet "$@") >&2
    echo "$stamp" >"$venv/ready"
  fi
  export PATH=$venv/bin:$PATH
}
