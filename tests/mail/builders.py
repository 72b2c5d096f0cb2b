"""Small makers of messages and mail files."""

import base64
import struct

from mailday.mail.parse import parse

ASK = "Please send the report by Friday."
PDF = b"%PDF-1.7\n1 0 obj\n<<>>\nendobj\n"
ICS = b"BEGIN:VCALENDAR\r\nMETHOD:REQUEST\r\nEND:VCALENDAR\r\n"


def raw(body=ASK, **fields):
    """A message's bytes. `in_reply_to="x"` is the header In-Reply-To, `sender` is From, and None leaves one out."""
    usual = {
        "sender": "Kim Lee <kim@acme.example>",
        "to": "me@acme.example",
        "subject": "Report",
        "date": "Mon, 9 Mar 2026 09:00:00 +0100",
        "message_id": "<1@acme.example>",
    }
    named = {"from" if name == "sender" else name: value for name, value in (usual | fields).items()}
    return part(body, **named)


def part(body, **fields):
    lines = [
        _bytes(name.replace("_", "-").title()) + b": " + _bytes(value) + b"\n"
        for name, value in fields.items()
        if value is not None
    ]
    return b"".join(lines) + b"\n" + _bytes(body)


def read(body=ASK, **fields):
    return parse(raw(body, **fields))


def multipart(subtype, *parts, boundary="edge"):
    """The keywords for `raw`, `read` or `part`."""
    body = b"".join(b"--%s\n%s\n" % (boundary.encode(), one) for one in parts) + b"--%s--\n" % boundary.encode()
    return {"body": body, "content_type": f'multipart/{subtype}; boundary="{boundary}"'}


def plain(text):
    return part(text, content_type="text/plain; charset=utf-8")


def html(text):
    return part(text, content_type="text/html; charset=utf-8")


def attachment(content, content_type="application/octet-stream", **fields):
    return part(base64.encodebytes(content), content_type=content_type, content_transfer_encoding="base64", **fields)


def mbox(*messages):
    return b"".join(b"From kim@acme.example Mon Mar  9 08:00:00 2026\n" + one + b"\n\n" for one in messages)


def outlook_file(properties, recipients=(), attachments=()):
    """A .msg file. Each argument maps MAPI property ids to str, bytes or int values."""
    root = _property_streams(properties, struct.pack("<8x4I8x", 0, 0, len(recipients), len(attachments)))
    for prefix, items in (("__recip_version1.0_#", recipients), ("__attach_version1.0_#", attachments)):
        root |= {f"{prefix}{number:08X}": _property_streams(item, bytes(8)) for number, item in enumerate(items)}
    return compound_file(root)


def compound_file(root):
    """An OLE compound file of nested dicts. All streams are small, and so lie in the mini stream."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    entries, mini_table, mini_stream = [], [], bytearray()

    def add(name, content, sibling):
        number = len(entries)
        entries.append(None)
        kind, child, start, size = (1 if number else 5), free, 0, 0
        if isinstance(content, dict):
            for inner in sorted(content, key=lambda key: (len(key), key), reverse=True):
                child = add(inner, content[inner], child)
        else:
            kind, start, size = 2, len(mini_table), len(content)
            mini_table.extend([*range(start + 1, start + -(-size // 64)), end])
            mini_stream.extend(_padded(content, 64))
        if not number:
            size = len(mini_stream)
        wide = name.encode("utf-16-le") + b"\0\0"
        entries[number] = struct.pack("<64sHBB3I36xIQ", wide, len(wide), kind, 1, free, sibling, child, start, size)
        return number

    add("Root Entry", root, free)
    chains = [_padded(data, 512) for data in (mini_stream, _numbers(mini_table), b"".join(entries))]
    table, starts = [], []
    for chain in chains:
        starts.append(len(table))
        table += [*range(len(table) + 1, len(table) + len(chain) // 512), end]
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H10x8I", 0x3E, 3, 0xFFFE, 9, 6, 1, starts[2], 0, 4096, starts[1], len(chains[1]) // 512, end, 0
    )
    header += _numbers([len(table)] + [free] * 108)
    return header + b"".join(chains) + _numbers([*table, 0xFFFFFFFD] + [free] * (127 - len(table)))


def _property_streams(properties, table):
    streams = {}
    for key, value in properties.items():
        if isinstance(value, int):
            table += struct.pack("<HHIQ", 0x40 if value > 2**32 else 0x03, key, 6, value)
            continue
        kind, data = (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)
        table += struct.pack("<HHIQ", kind, key, 6, len(data))
        streams[f"__substg1.0_{key:04X}{kind:04X}"] = data
    return streams | {"__properties_version1.0": table}


def _numbers(values):
    return struct.pack(f"<{len(values)}I", *values)


def _padded(data, unit):
    return bytes(data) + bytes(-len(data) % unit)


def _bytes(value):
    return value if isinstance(value, bytes) else value.encode()
