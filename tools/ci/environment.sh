# Sourced by the other scripts. `use_environment NAME REQUIREMENT...` makes a virtual environment in the
# checkout if need be, installs the requirements unless it already has for this setup.py, and puts it on PATH.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

use_environment() {
  local venv=$root/$1 stamp
  shift
  stamp=$({ echo "$root $*"; cat "$root/setup.py"; } | cksum)
  if ! grep -qsxF "$stamp" "$venv/ready"; then
    echo "Installing into $venv, which takes a few minutes the first time." >&2
    [ -e "$venv/ready" ] || "${PYTHON:-python3}" -m venv "$venv" || return
    # Compiling every module takes most of an install's time. Python compiles those that are used, if it may keep them.
    [ -n "${PYTHONDONTWRITEBYTECODE:-}" ] || set -- --no-compile "$@"
    (cd "$root" && "$venv/bin/python" -m pip install --quiet "$@") >&2 || return
    echo "$stamp" >>"$venv/ready"
  fi
  export PATH=$venv/bin:$PATH
}
