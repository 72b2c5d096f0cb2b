"""A model server on loopback that says what it is told to. In a test module: `model = scripted.model`."""

import json

import pytest

from tests.sources.radicale_server import Scripted


class ScriptedModel:
    """Each reply is a text, a dict (sent as JSON text), a `tool_call`, a raw (status, headers, body), or None for
    silence. The last one is repeated. `requests` holds the decoded requests."""

    def __init__(self):
        self.replies, self.requests = ["?"], []
        self.prompt_tokens, self.finish_reason = None, "stop"
        self.server = Scripted(self._answer)
        self.server.RequestHandlerClass.do_POST = self.server.RequestHandlerClass.respond

    def says(self, *replies):
        self.replies = list(replies)

    @staticmethod
    def tool_call(name, **arguments):
        return [
            {"id": f"call-{name}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        ]

    def _answer(self, request):
        self.requests.append(json.loads(request.body))
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        if reply is None or isinstance(reply, tuple):
            return reply
        text, tokens = (
            json.dumps(reply) if isinstance(reply, dict) else reply,
            self.prompt_tokens or len(request.body) // 4,
        )
        if request.path.startswith("/v1/messages"):
            body = {"type": "message", "role": "assistant", "content": [{"type": "text", "text": text}]}
            body |= {"stop_reason": "end_turn", "usage": {"input_tokens": tokens, "output_tokens": 20}}
        else:
            calls = isinstance(reply, list)
            message = {"role": "assistant", "content": None if calls else text} | (
                {"tool_calls": reply} if calls else {}
            )
            choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else self.finish_reason}
            body = {"object": "chat.completion", "created": 1, "choices": [choice]}
            body["usage"] = {"prompt_tokens": tokens, "completion_tokens": 20, "total_tokens": tokens + 20}
        return 200, {"Content-Type": "application/json"}, json.dumps(body | {"id": "1", "model": "scripted"})

    def close(self):
        self.server.closing.set()
        self.server.shutdown()
        self.server.server_close()


@pytest.fixture
def model(world):
    scripted = ScriptedModel()
    world.env |= {"MAILDAY_LLM_MODEL": "scripted", "MAILDAY_LLM_URL": f"{scripted.server.url}/v1"}
    yield scripted
    scripted.close()
