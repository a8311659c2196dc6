"""Every HTTP error, in the shape of OpenAI's."""

import json
import re
from collections.abc import Mapping

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from tf_tts.errors import UserError
from tf_tts.serving.controls import CONTROLS
from tf_tts.serving.scheduler import Busy

_TYPES = {429: "rate_limit_error", 500: "server_error"}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}
_COMMAND_ADVICE = re.compile(r": synthesize --language=\w+ chooses one")
_SEND_JSON = "Send a JSON object in UTF-8, with the header Content-Type: application/json."


class RequestError(UserError):
    def __init__(self, message: str, param: str | None = None, status: int = 400, code: str | None = None) -> None:
        super().__init__(message)
        self.param, self.status, self.code = param, status, code


def for_clients(message: str) -> str:
    """A request's fields have the names of flags, without the dashes. Other flags stay as they are.

    Advice on the `synthesize` command is left out, since a client cannot follow it.
    """
    message = _COMMAND_ADVICE.sub("", message)
    return re.sub(rf"(?<![\w'-])--(?=(?:{'|'.join(CONTROLS)})\b)", "", message)


def error_response(error: RequestError, headers: Mapping[str, str] | None = None) -> Response:
    kind = _TYPES.get(error.status, "invalid_request_error")
    body = {"error": {"message": str(error), "type": kind, "param": error.param, "code": error.code}}
    return Response(json.dumps(body), error.status, headers or _HEADERS.get(error.status), "application/json")


def _invalid(error: RequestValidationError) -> RequestError:
    first = error.errors()[0]
    if first["type"] == "json_invalid" or len(first["loc"]) < 2:
        return RequestError(_SEND_JSON)
    param = str(first["loc"][1])[:80]
    if first["type"] == "extra_forbidden":
        return RequestError(
            f"There is no field named {param}. /openapi.json lists them.", param, code="unknown_parameter"
        )
    if first["type"] == "string_too_long":
        sizes = f"{len(first['input']):,} characters. Send at most {first['ctx']['max_length']:,} at a time"
        return RequestError(f"The {param} has {sizes}.", param, code="string_above_max_length")
    return RequestError(f"{param}: {first['msg']}.", param, code=first["type"])


async def _answer(request: Request, error: Exception) -> Response:
    match error:
        case RequestError():
            return error_response(error)
        case UserError():
            return error_response(RequestError(for_clients(str(error))))
        case RequestValidationError():
            return error_response(_invalid(error))
        case Busy():
            return error_response(RequestError(str(error), None, 429, "rate_limit_exceeded"))
        case HTTPException(status_code=400):
            return error_response(RequestError(_SEND_JSON))
        case HTTPException():
            message = f"{error.detail}: {request.method} {request.url.path[:80]}. /openapi.json lists the routes."
            return error_response(RequestError(message, None, error.status_code), error.headers)
    return error_response(RequestError("The server failed. Its log has the cause.", None, 500))


def add_error_handlers(app: FastAPI) -> None:
    for kind in (UserError, RequestValidationError, Busy, HTTPException, Exception):
        app.add_exception_handler(kind, _answer)
