"""What one server turns out to dislike, so that it is told so only once."""

from dataclasses import dataclass, field

from quoth.agent.chat.faults import CallError
from quoth.agent.chat.wire import Body

_THINKING_TOKENS = (4000, 16_000)
# In this order, because a complaint about one often mentions a later one.
_OPTIONAL = (
    "temperature",
    "response_format",
    "parallel_tool_calls",
    "tool_choice",
    "max_tokens",
    "max_completion_tokens",
    "stream_options",
    "stream",
    "include",
    "reasoning_effort",
    "reasoning",
)
_UNWANTED = r"unsupported|not (?:supported|permitted|allowed)|unknown|unrecognized|unexpected"
_UNSIGNED = {"extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}}
_STANDARD = frozenset(("role", "content", "tool_calls", "tool_call_id"))


@dataclass
class ServerQuirks:
    tools_as_text: bool = False
    has_called: bool = False
    """Whether the model has ever shown that it sees the tools."""
    missed_calls: int = 0
    """How often it has called no tool when it had to."""
    piles_up_calls: bool = False
    """Whether it has piled up calls until its reply was cut off."""
    thinking_tokens: int = 0
    """Output that is allowed on top of what a task asks for."""
    wants_signatures: bool = False
    """Gemini refuses a call that it did not sign, such as one that was read from its text."""
    refused: set[str] = field(default_factory=set)
    refused_in_messages: set[str] = field(default_factory=set)

    def apply(self, body: Body) -> Body:
        """Return the body without what is unset or has been refused."""
        body = dict(body)
        if "max_tokens" in self.refused:
            body["max_completion_tokens"] = body.get("max_tokens")
        if "stream" in self.refused:
            body["stream_options"] = None
        if self.refused_in_messages and "messages" in body:
            body["messages"] = [
                _without(each, self.refused_in_messages) for each in body["messages"]
            ]
        if self.wants_signatures and "messages" in body:
            body["messages"] = list(map(_signed, body["messages"]))
        return _without(body, self.refused | {name for name in body if body[name] is None})

    def learn(self, error: CallError, sent: Body) -> bool:
        """Stop sending what the error names. Return whether there was such a thing."""
        echoed = {name for each in sent.get("messages", []) for name in each} - _STANDARD
        if error.names("thought[_ ]signature") and not self.wants_signatures:
            self.wants_signatures = True
        elif error.names(_UNWANTED) and (named := {n for n in echoed if n.lower() in error.body}):
            self.refused_in_messages |= named
        elif name := next((n for n in _OPTIONAL if n in sent and _names(error, n)), None):
            self.refused.add(name)
        elif "tools" in sent and error.names(r"tools?|tool_choice|function[ _]call\w*|functions"):
            self.tools_as_text = True
        else:
            return False
        return True

    def think_more(self, tried: int) -> bool:
        """Allow more thinking than was tried. Return False if there is no more to allow."""
        more = next((tokens for tokens in _THINKING_TOKENS if tokens > tried), 0)
        self.thinking_tokens = max(self.thinking_tokens, more)
        return more > 0


def _signed(message: Body) -> Body:
    """Only the first of a reply's calls has a signature."""
    match message:
        case {"tool_calls": [first, *rest]}:
            return message | {"tool_calls": [_UNSIGNED | first, *rest]}
    return message


def _names(error: CallError, name: str) -> bool:
    return error.names(name.replace("_", "[_ ]"))


def _without(fields: Body, names: set[str]) -> Body:
    return {name: value for name, value in fields.items() if name not in names}
