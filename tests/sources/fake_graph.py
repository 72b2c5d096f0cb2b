"""A stand-in for a mailbox in Microsoft Graph, from its documents on delta queries, ids, MIME and createReply."""

import json
import re
from base64 import b64decode
from email import message_from_bytes, policy
from email.utils import parsedate_to_datetime
from itertools import count
from urllib.parse import parse_qsl, unquote, urlsplit

from msgspec.structs import replace

from mailday.core.accounts import Account

WELL_KNOWN = {"inbox": "INBOX", "sentitems": "Sent", "drafts": "Drafts", "deleteditems": "Trash", "junkemail": "Junk"}
PAGE = 2


class GraphMailbox:
    """A folder's id is `F=` and its name. `before(request)` may answer in its place."""

    def __init__(self, serve):
        self.server, self.before = serve(self._answer), lambda _request: None
        self.me = f"{self.server.url}/v1.0/me"
        self.account = Account(
            "mail", "graph-mail", f"{self.server.url}/v1.0", "me@acme.example", token_command="echo t0k"
        )
        self.folders = [*WELL_KNOWN.values(), "Outbox"]
        self.messages, self.log, self.oldest_token, self._ids = {}, [], 0, count(1)

    def stranger(self):
        return replace(self.account, token_command="echo wrong")

    def deliver(self, message, folder="INBOX", **state):
        self.folders += [folder] * (folder not in self.folders)
        id = f"AAk/{next(self._ids)}+A="
        self.messages[id] = {"data": bytes(message), "folder": folder, "verb": None, "flag": "notFlagged", **state}
        self.log.append((folder, id))
        return id

    def change(self, id, **state):
        self.log += [(self.messages[id]["folder"], id), (state.get("folder"), id)]
        self.messages[id] |= state

    def answer(self, id):
        self.change(id, verb="102")

    def move(self, id, folder):
        self.change(id, folder=folder)

    def destroy(self, id):
        self.log.append((self.messages.pop(id)["folder"], id))

    def contents(self, folder):
        return [dict(one) for one in self.messages.values() if one["folder"] == folder]

    def _header(self, id, name):
        return str(message_from_bytes(self.messages[id]["data"], policy=policy.default)[name])

    def _shown(self, id):
        one = self.messages[id]
        return {
            "id": id,
            "isRead": False,
            "flag": {"flagStatus": one["flag"]},
            "receivedDateTime": parsedate_to_datetime(self._header(id, "Date")).isoformat(),
            "internetMessageId": self._header(id, "Message-ID"),
        }

    def _answer(self, request):
        if request.headers["Authorization"] != "Bearer t0k":
            return 401, {}, ""
        assert 'IdType="ImmutableId"' in request.headers["Prefer"]
        if early := self.before(request):
            return early
        parts = urlsplit(request.path)
        path = [unquote(part) for part in parts.path.split("/")[3:]]
        status, body = (self._folders if path[0] == "mailFolders" else self._messages)(
            request, path[1:], dict(parse_qsl(parts.query))
        )
        return status, {}, body if isinstance(body, bytes) else json.dumps(body)

    def _listed(self, parent):
        def below(name):
            return [one for one in self.folders if one.rpartition("/")[0] == name]

        rows = [
            {"id": f"F={one}", "displayName": one.rpartition("/")[2], "childFolderCount": len(below(one))}
            for one in sorted(below(parent), reverse=True)
        ]
        return 200, {"value": rows}

    def _folders(self, request, path, query):
        if not path and request.method == "POST":
            self.folders.append(name := json.loads(request.body)["displayName"])
            return 201, {"id": f"F={name}"}
        if not path:
            return self._listed("")
        name = (WELL_KNOWN | {"outbox": "Outbox"}).get(path[0], path[0].removeprefix("F="))
        if name not in self.folders:
            return 404, {"error": {"code": "ErrorFolderNotFound"}}
        if path[1:] == ["messages"]:
            return self._created(request, name) if request.method == "POST" else self._filtered(query, name)
        if path[1:] == ["messages", "delta"]:
            return self._delta(request, name, query)
        return self._listed(name) if path[1:] else (200, {"id": f"F={name}"})

    def _delta(self, request, folder, query):
        assert "$filter" not in query and "$expand" not in query
        since, skip = int(query.get("$deltatoken", -1)), int(query.get("$skiptoken", 0))
        if 0 <= since < self.oldest_token:
            return 410, {"error": {"code": "syncStateNotFound"}}
        here = [id for id, one in self.messages.items() if one["folder"] == folder]
        ids = here if since < 0 else list(dict.fromkeys(id for name, id in self.log[since:] if name == folder))
        rows = [self._shown(id) if id in here else {"id": id, "@removed": {"reason": "deleted"}} for id in ids]
        link = self.server.url + urlsplit(request.path).path
        more = {"@odata.nextLink": f"{link}?$deltatoken={since}&$skiptoken={skip + PAGE}"}
        end = {"@odata.deltaLink": f"{link}?$deltatoken={len(self.log)}"}
        return 200, {"value": rows[skip : skip + PAGE], **(more if rows[skip + PAGE :] else end)}

    def _filtered(self, query, folder=None):
        field, value = re.fullmatch(r"(\w+) eq '((?:[^']|'')*)'", query["$filter"]).groups()
        header = {"subject": "Subject", "internetMessageId": "Message-ID"}[field]
        ids = [id for id, one in self.messages.items() if folder in (None, one["folder"])]
        return 200, {"value": [{"id": id} for id in ids if self._header(id, header) == value.replace("''", "'")]}

    def _created(self, request, folder, **state):
        assert request.headers["Content-Type"] == "text/plain"
        message = message_from_bytes(b64decode(request.body, validate=True), policy=policy.default)
        message.replace_header("Message-ID", f"<{next(self._ids)}@outlook.example>")  # it gives its own
        return 201, {"id": self.deliver(message, folder, **state)}

    def _messages(self, request, path, query):
        if not path:
            return self._filtered(query)
        if not (one := self.messages.get(id := path[0])):
            return 404, {"error": {"code": "ErrorItemNotFound"}}
        if request.method == "DELETE":
            self.move(id, "Trash")
            return 204, b""
        if path[1:] == ["createReply"]:
            return self._created(request, "Drafts", answers=id)
        if path[1:] == ["$value"]:
            return 200, one["data"]
        values = {"Integer 0x1081": one["verb"], "Integer 0xe08": str(len(one["data"]))}
        extended = [{"id": name, "value": value} for name, value in values.items() if value]
        return 200, self._shown(id) | {"singleValueExtendedProperties": extended}
