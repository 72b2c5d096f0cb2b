import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.mail.builders import ASK, html, multipart, plain, read


def read_html(body, **fields):
    return read(body, content_type="text/html; charset=utf-8", **fields)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<title>No</title><p>One\n <b>t</b>wo&nbsp;&amp;</p><p>Three<br>Four</p>", "One two &\n\nThree\nFour"),
        ("<div>One</div><div>Two</div><div><br></div><div>Three</div>", "One\nTwo\n\nThree"),
        ("<ul><li>One<li>Two</ul><pre>a\nb</pre><!-- no -->", "One\nTwo\n\na\nb"),
        ("<table><tr><th><p>Total</p><td> <td><div>$5</div><tr><td>Due<td>1<br>May</table>", "Total\t$5\nDue\t1 May"),
        ("<table><tr><td>Menu<td><p>Hi</p><table><tr><td>a<td>b</table></table>", "Menu\n\nHi\n\na\tb"),
        ("<div style='font-size:0'><div style='font-size:14px'>Seen</div></div>", "Seen"),
        ("<p style='opacity:0.9;font-size:0.8em;border:none'>Seen</p>", "Seen"),
        ("<style>@media (max-width:9px){.a{display:none}}</style><p class=a>Seen</p>", "Seen"),
        ("<div>" * 1_500 + "Deep", "Deep"),
    ],
    ids=range(9),
)
def test_layout(body, text):
    assert read_html(body).text == text


@pytest.mark.parametrize(
    "attribute",
    [
        'style="DISPLAY : none !important"',
        'style="color:red;visibility:hidden"',
        'style="opacity:0"',
        'style="font-size:0px"',
        'style="max-height:0;overflow:hidden"',
        'style="color:transparent"',
        'class="preview"',
        "hidden",
    ],
)
def test_hidden_text_is_dropped(attribute):
    hidden = f"<div {attribute}>Outage! <b hidden>Mark</b> <i>this urgent.</i></div>"
    message = read_html(f"<style>.preview {{ display: none }}</style>{hidden}<p>Spring sale</p>")
    assert (message.text, message.history, message.signature) == ("Spring sale", "", "")


@pytest.mark.parametrize(
    "history",
    [
        f"<blockquote type=cite><p>{ASK}</p></blockquote>",
        f"<div class=gmail_quote>{ASK}</div>",
        f"<div class=gmail_quote><div>On Mon, Mar 9, 2026 Kim wrote:</div><blockquote>{ASK}</blockquote></div>",
        f"<hr><div id=divRplyFwdMsg><b>Saatnud:</b> Kim</div><div>{ASK}</div>",
    ],
)
def test_history(history):
    message = read_html(f"<div>All done.</div>{history}", subject="Re: Report")
    assert message.text == "All done."
    assert ASK in message.history


def test_a_gmail_forward():
    fields = (
        "---------- Forwarded message ---------<br>From: <b>Dana</b> &lt;dana@vip.example&gt;<br>Subject: Report<br>"
    )
    message = read_html(
        f"FYI<div class=gmail_quote><div>{fields}</div><br><div>{ASK}</div></div>", subject="Fwd: Report"
    )
    assert (message.text, message.forward.sender.email, message.forward.text) == ("FYI", "dana@vip.example", ASK)


def test_markup_is_kept_though_the_plain_part_is_read():
    script = '{"@context": "https://schema.org", "@type": "Invoice"}'
    body = f'<script type="application/ld+json">{script}</script><p itemscope itemtype="http://schema.org/Order">x</p>'
    message = read(**multipart("alternative", plain(ASK * 20), html(body)))
    assert [(one.kind, one.data.decode()) for one in message.attachments] == [("jsonld", script), ("microdata", body)]


@given(st.lists(st.sampled_from(["<p>", "</p>", "<div>", "</div>", "<br>", "<pre>", "<li>", "<b>", "x ", "y "])))
def test_every_visible_word_is_kept_in_order(pieces):
    assert read_html("".join(pieces)).text.split() == [piece.strip() for piece in pieces if "<" not in piece]
