"""Virtual environments for the packages that tf_tts must not depend on, such as PyTorch."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).parents[2]


def python_with(installs: Sequence[str], venv: Path) -> Path:
    """The Python of `venv`, which is set up on first use. Each of `installs` is the arguments of one `pip install`."""
    python, marker = venv / "bin" / "python", venv / "ready"
    if not marker.exists() or marker.read_text() != str(installs):
        print(f"Installing packages into {venv}.", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        for requirements in installs:
            subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements.split()], check=True)
        marker.write_text(str(installs))
    return python
