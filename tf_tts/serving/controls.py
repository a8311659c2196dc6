"""The synthesis options, as fields of an HTTP request."""

import dataclasses
from typing import Any

from pydantic import Field

from tf_tts.runtime.options import SynthesisOptions

# A reference is a file's name.
CONTROLS: dict[str, Any] = {
    field.name: (field.type, Field(field.default, description=field.metadata["help"]))
    for field in dataclasses.fields(SynthesisOptions)
    if field.name != "reference"
}
