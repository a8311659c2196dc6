"""The synthesis options, as fields of an HTTP request."""

import dataclasses
from typing import Any

from pydantic import BaseModel, Field

from tf_tts.runtime.options import NAMING_FILES, SynthesisOptions

CONTROLS: dict[str, Any] = {
    field.name: (field.type, Field(field.default, description=field.metadata["help"]))
    for field in dataclasses.fields(SynthesisOptions)
    if field.name not in NAMING_FILES
}


def given_controls(request: BaseModel) -> dict[str, Any]:
    """A field that is absent or null leaves the choice to the server."""
    given = {name: getattr(request, name) for name in request.model_fields_set & CONTROLS.keys()}
    return {name: value for name, value in given.items() if value is not None}
