"""The Model Context Protocol's side: the list of tools, and each call's reply or error as JSON."""

from __future__ import annotations

import inspect
import json
from typing import Any

import anyio
import anyio.to_thread
from mcp import MCPError, types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from pydantic import ValidationError

import reasoner
from reasoner._runtime.deadline import GaveUp, time_limit
from reasoner._runtime.errors import ReasonerError, quoted
from reasoner.adapters.agents.limits import Limits
from reasoner.adapters.agents.tools import TOOLS, Reply, Tool
from reasoner.adapters.refusals import error_document

# A longer reply would crowd out the rest of a model's context.
MAX_REPLY_CHARACTERS = 60_000
# A call has its time limit once to be solved, and once to be explained.
TIME_LIMITS_A_CALL = 2
# What a reply that is too long can do without.
_EXTRAS = ("world", "facts")
_PURPOSE = "Checked answers to problems in algebra, logic and optimisation; measurements of plots; grading."


def make_server(limits: Limits) -> Server[Any]:
    # Calls take turns, so that none spends its time limit waiting for another.
    turns = anyio.CapacityLimiter(1)

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_listing(name, tool, limits) for name, tool in TOOLS.items()])

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in TOOLS:
            message = f"there is no tool {quoted(params.name)}: choose from {', '.join(TOOLS)}"
            raise MCPError(types.INVALID_PARAMS, message)
        tool, arguments = TOOLS[params.name], params.arguments or {}
        reply = await anyio.to_thread.run_sync(lambda: _within_size(_reply(tool, arguments, limits)), limiter=turns)
        text = types.TextContent(text=_as_text(reply))
        return types.CallToolResult(content=[text], structured_content=reply, is_error=reply.get("status") == "ERROR")

    return Server(
        "reasoner",
        version=reasoner.__version__,
        instructions=_PURPOSE,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def serve(limits: Limits) -> None:
    """Answer on standard input and output until the client leaves."""

    async def run() -> None:
        server = make_server(limits)
        async with stdio_server() as (requests, replies):
            await server.run(requests, replies, server.create_initialization_options())

    anyio.run(run)


def _listing(name: str, tool: type[Tool], limits: Limits) -> types.Tool:
    schema = tool.model_json_schema()
    del schema["title"], schema["description"]
    description = inspect.cleandoc(tool.__doc__ or "")
    return types.Tool(
        name=name,
        description=f"{description}\n\n{limits.describe()}" if "image" in tool.model_fields else description,
        input_schema=schema,
        annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=False),
    )


def _reply(tool: type[Tool], arguments: dict[str, Any], limits: Limits) -> Reply:
    try:
        call = tool.model_validate(arguments)
    except ValidationError as error:
        return error_document(_bad_arguments(tool, error))
    try:
        with time_limit(TIME_LIMITS_A_CALL * limits.seconds):
            return call.run(limits)
    except ReasonerError as error:
        return error_document(error)
    except GaveUp as stop:
        return error_document(ReasonerError(str(stop), "gave_up"))


def _bad_arguments(tool: type[Tool], error: ValidationError) -> ReasonerError:
    # An argument that may have several forms has a fault for each.
    faults: dict[object, dict[str, None]] = {}
    for fault in error.errors():
        faults.setdefault(fault["loc"][0], {})[fault["msg"].lower()] = None
    said = "; ".join(f"{name}: {', or '.join(messages)}" for name, messages in faults.items())
    return ReasonerError(f"{said}. The arguments are {', '.join(tool.model_fields)}", "bad_option")


def _as_text(reply: Reply) -> str:
    return json.dumps(reply, ensure_ascii=False)


def _within_size(reply: Reply) -> Reply:
    """Return the reply, without its extras if it is too long. An answer is never cut short."""
    shorter = {key: part for key, part in reply.items() if key not in _EXTRAS}
    for candidate in (reply, shorter | {"left_out": [key for key in _EXTRAS if key in reply]}):
        if len(_as_text(candidate)) <= MAX_REPLY_CHARACTERS:
            return candidate
    message = (
        f"the reply would have over {MAX_REPLY_CHARACTERS:,} characters: ask for less, such as a Count or a region"
    )
    return error_document(ReasonerError(message, "too_large"))
