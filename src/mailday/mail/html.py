"""HTML to the text that a reader would see. Quoted history gets `>` marks, as in plain mail."""

import re
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from mailday.mail import limits
from mailday.mail.links import MOST_LINKS
from mailday.mail.message import Attachment, Link
from mailday.mail.wordlists import any_of, words

_UNSEEN = ["script", "style", "title", "template", "iframe", "object", "svg", "select", "noframes", "img"]
_STRUCK = "s, strike, del, [style*=line-through i]"  # withdrawn by its writer
_ATTRIBUTION = re.compile(rf"(?:said|{any_of(words('quoting', 'wrote'))})\b[^:]{{0,300}}:|Original Message|Forwarded")
_LINES = {"div", "li", "dt", "dd", "center", "caption", "address", "section", "article", "header", "footer", "form"}
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "dl", "table", "hr", "figure"}
_BREAKS = dict.fromkeys(_LINES, "\x01") | dict.fromkeys(_PARAGRAPHS, "\x02")
_GATHERED = {"td", "th", "tr", "blockquote", "pre"}

# While text is gathered, white space from the source is meaningless and control characters carry the layout.
_LINE, _PARAGRAPH, _BREAK, _CELL, _QUOTE, _UNQUOTE = "\x01", "\x02", "\x03", "\x04", "\x05", "\x06"
_GAP = re.compile("[\x01-\x03][\x01-\x03 ]*+")
_QUOTE_EDGE = re.compile("([\x05\x06])")
_DEEPEST_QUOTE = 5
_LONGEST_CELL = 300
_DEEPEST = 200  # each level of a table, a quote or inkless text costs a pass over all that it holds

_QUOTED = ".gmail_quote, .yahoo_quoted, .protonmail_quote, .zmail_extra"
_INDENT = "data-mailday-indent"  # marks what looks like a quote and is none
_MOST_QUOTES = 50
_OUTLOOK_REPLY = "#divRplyFwdMsg, #x_divRplyFwdMsg, #OLK_SRC_BODY_SECTION"
_MAYBE_HIDDEN = (
    "[hidden], [style*=none i], [style*=hidden i], [style*=opacity i], [style*=transparent i], "
    "[style*='font-size:0' i], [style*='font-size: 0' i], [style*='font-size:1px' i], [style*='font-size: 1px' i]"
)
_ZERO = r"0(?:\.0+)?(?:px|pt|em|rem|%)?(?![\w.])"
_HIDDEN = re.compile(rf"(?:^|;)(?:display:none|visibility:hidden|opacity:{_ZERO})")
_NO_HEIGHT = re.compile(rf"(?:^|;)(?:max-)?(?:height|width):{_ZERO}")
_NO_INK = re.compile(rf"(?:^|;)(?:font-size:(?:{_ZERO}|1px)|color:transparent)")
_CSS_BRACE = re.compile(r"([{}])")
_SIMPLE_SELECTOR = re.compile(r"[a-z]*[.#][\w-]+")
_MOST_SELECTORS = 100
_FORMATTING_TAG = re.compile(r"<(/?)(?:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\s/>])", re.I)
_TAG = re.compile(r"""<\w(?:[^>"']++|"[^"]*+"|'[^']*+')*+""")
_LONGEST_TAG = 20_000
_MANY_TAGS = 2_000
_MICRODATA = re.compile(r"""itemtype=["']?https?://schema\.org/(?:Invoice|Order|\w*Reservation)\b""", re.IGNORECASE)


def read_html(html: str) -> tuple[str, list[Attachment], list[Link]]:
    """The visible text, any schema.org markup, and the first links."""
    tree = LexborHTMLParser(_bounded(html))
    markup = _markup(tree, html) if "schema.org" in html else []
    _drop_hidden(tree)
    if tree.body is None:
        return "", markup, []
    _mark_quotes(tree, tree.body)
    if (fields := tree.css_first(_OUTLOOK_REPLY)) is not None:
        fields.insert_before(f"{_LINE}-----Original Message-----{_LINE}")
    anchors = tree.css("a[href^=http]")[:MOST_LINKS]
    links = [Link(node.text(strip=True)[:_LONGEST_CELL], node.attrs.get("href") or "") for node in anchors]
    return _laid_out(_gather(tree.body)), markup, links


def _mark_quotes(tree: LexborHTMLParser, body: LexborNode) -> None:
    if not tree.css_first(f"blockquote, {_QUOTED}"):
        return
    whole = body.text(strip=True)
    is_attributed = _ATTRIBUTION.search(body.text()) is not None
    for node in tree.css("blockquote:not([type=cite], [cite], [class*=quote i])")[:_MOST_QUOTES]:
        style = "".join((node.attributes.get("style") or "").lower().split())
        if "border:none" in style or not (is_attributed or "border-left" in style):
            node.attrs[_INDENT] = ""
    # Mail programs keep a quote's markup around text that is sent again, or pasted from a template.
    around = [] if is_attributed else tree.css(f"blockquote, {_QUOTED}")[:_MOST_QUOTES]
    for node in (node for node in around if node.text(strip=True) == whole):
        node.attrs[_INDENT] = ""
    for node in tree.css(_QUOTED)[:_MOST_QUOTES]:
        if _INDENT not in node.attrs and not node.css_first(
            "blockquote"
        ):  # else the answers between its blockquotes are new text
            node.insert_before(_QUOTE)
            node.insert_after(_UNQUOTE)


def _bounded(html: str) -> str:
    """Building the tree takes more than linear time in open tags, in attributes, and in open formatting tags."""
    for mark in (_LINE, _PARAGRAPH, _BREAK, _CELL, _QUOTE, _UNQUOTE):
        html = html.replace(mark, "")
    if len(html) > 5 * _LONGEST_TAG:
        html = _TAG.sub(lambda tag: tag[0] if len(tag[0]) < _LONGEST_TAG else "<img", html)
    tags = html.count("<")
    if tags > limits.HTML_TAGS:
        html = "<".join(html.split("<", limits.HTML_TAGS)[:-1])
    return _FORMATTING_TAG.sub(r"<\1span", html) if tags > _MANY_TAGS else html


def _markup(tree: LexborHTMLParser, html: str) -> list[Attachment]:
    scripts = [script.text().strip() for script in tree.css("script[type*='ld+json' i]")]
    found = [Attachment("", "jsonld", script.encode()) for script in scripts if "schema.org" in script]
    if _MICRODATA.search(html):
        found.append(Attachment("", "microdata", html.replace("\r\n", "\n").strip().encode(errors="ignore")))
    return found


def _drop_hidden(tree: LexborHTMLParser) -> None:
    selectors = [selector for sheet in tree.css("style") for selector in _hiding_selectors(sheet.text())]
    tree.strip_tags(_UNSEEN)
    hidden = [node for node in tree.css(_MAYBE_HIDDEN) if _is_hidden(node)] + tree.css(_STRUCK)
    for selector in selectors[:_MOST_SELECTORS]:
        with suppress(SelectolaxError):
            hidden += tree.css(selector)
    for node in hidden:
        if node.tag not in ("html", "body"):
            node.decompose(recursive=False)


def _is_hidden(node: LexborNode) -> bool:
    attributes = node.attributes
    style = "".join((attributes.get("style") or "").lower().split())
    if "hidden" in attributes or _hides(style):
        return True
    # Layouts set a size of 0 on a wrapper to close gaps, and a real size again inside it.
    if not _NO_INK.search(style):
        return False
    return _is_too_deep(node) or not any(
        child.tag != "br" and child.text().strip() and _restyles(child) for child in node.iter()
    )


def _is_too_deep(node: LexborNode) -> bool:
    for _ in range(_DEEPEST):
        if (parent := node.parent) is None:
            return False
        node = parent
    return True


def _restyles(node: LexborNode) -> bool:
    return node.css_first("[style*=font i], [class], font, table") is not None


def _hides(style: str) -> bool:
    return bool(_HIDDEN.search(style) or ("overflow:hidden" in style and _NO_HEIGHT.search(style)))


def _hiding_selectors(sheet: str) -> list[str]:
    """Classes and ids that a style sheet hides on every screen: rules inside `@media` do not count."""
    found: list[str] = []
    depth, selectors = 0, ""
    pieces = _CSS_BRACE.split(sheet)
    for before, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            depth, selectors = depth + 1, before.rpartition("*/")[2].replace("<!--", "")
            continue
        if depth == 1 and _hides("".join(before.lower().split())):
            found += filter(_SIMPLE_SELECTOR.fullmatch, map(str.strip, selectors.split(",")))
        depth = max(depth - 1, 0)
    return found


def _gather(body: LexborNode) -> str:
    """The text under a node with layout marks. A loop, since mail can nest deeper than Python recurses."""
    pieces: list[str] = []
    opened: list[tuple[LexborNode, str, int]] = []
    node, gathering = body.first_child, 0
    while node is not None or opened:
        if node is None:
            node, tag, start = opened.pop()
            if tag in _GATHERED:
                gathering -= 1
                pieces[start:] = [_closed(tag, pieces[start:])]
            elif tag in _BREAKS:
                pieces.append(_break_of(node, tag))
        elif (tag := node.tag or "") == "-text":
            pieces.append(node.text_content or "")
        elif tag == "br":
            pieces.append(_BREAK)
        else:
            if (tag in _GATHERED and gathering == _DEEPEST) or (tag == "blockquote" and _INDENT in node.attrs):
                tag = "div"
            gathering += tag in _GATHERED
            if tag in _BREAKS:
                pieces.append(_break_of(node, tag))
            opened.append((node, tag, len(pieces)))
            node = node.first_child
            continue
        node = node.next
    return "".join(pieces)


def _break_of(node: LexborNode, tag: str) -> str:
    # Outlook writes each line as a paragraph with no margin.
    return _LINE if tag == "p" and "Mso" in (node.attrs.get("class") or "") else _BREAKS[tag]


def _closed(tag: str, pieces: list[str]) -> str:
    if tag == "tr":
        return _row(pieces)
    text = "".join(pieces)
    if tag == "pre":
        return _PARAGRAPH + text.replace("\n", _BREAK) + _PARAGRAPH
    return _QUOTE + text + _UNQUOTE if tag == "blockquote" else text


def _row(pieces: list[str]) -> str:
    """One line with tabs between the cells, unless the table only lays out the page."""
    cells = [cell for cell in pieces if cell.strip(" \t\r\n\xa0\x01\x02\x03")]
    if len(cells) > 1 and all(map(_is_datum, cells)):
        return _LINE + _CELL.join(_GAP.sub(" ", cell) for cell in cells) + _LINE
    return _LINE + _LINE.join(cells) + _LINE


def _is_datum(cell: str) -> bool:
    is_short = len(cell) < 10 * _LONGEST_CELL and len(" ".join(cell.split())) < _LONGEST_CELL
    return is_short and _CELL not in cell and _QUOTE not in cell


def _laid_out(marked: str) -> str:
    marked = " ".join(marked.split())
    blocks: list[str] = []
    depth = 0
    for piece in _QUOTE_EDGE.split(marked):
        if piece in (_QUOTE, _UNQUOTE):
            depth += 1 if piece == _QUOTE else -1
        elif text := _GAP.sub(_line_breaks, piece).strip():
            marks = "> " * min(depth, _DEEPEST_QUOTE)
            blocks.append(marks + text.replace(" \n", "\n").replace("\n", "\n" + marks))
    return "\n".join(blocks).replace(f" {_CELL}", _CELL).replace(f"{_CELL} ", _CELL).replace(_CELL, "\t")


def _line_breaks(gap: re.Match[str]) -> str:
    """Edges of blocks fall together, as in a browser; a `<br>` counts when it stands on a line of its own."""
    marks = gap[0]
    return "\n\n" if _PARAGRAPH in marks or _BREAK in marks[1:] else "\n"
