"""Labels as the network's targets, a window at a time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mailday.reader.acts import base_model, heads
from mailday.reader.acts.letter import Letter, letter_of
from mailday.reader.acts.seat import seat_of
from mailday.reader.acts.vocabularies import hashed_words, word_pieces
from mailday.reader.acts.windows import SUBJECT, Piece, Tokenise, Window, windows_of
from mailday.text.facts import Context
from mailday.text.locale import guess_language
from training.reader.corpus import Labelled
from training.reader.variants import with_variants

UNKNOWN = -100  # a target that is not learned from
Item = dict[str, Any]

_WORD = re.compile(r"[^\W_]+")
_DEEDS = {
    "tell": "tell answer reply let advise explain rsvp sagen antworten mitteilen beantworten dire répondre indiquer"
    " decir decirle responder contestar weten antwoorden zeggen vertellen doorgeven beantwoorden laat",
    "send": "send give email fax forward provide schicken senden zusenden envoyer renvoyer transmettre enviar mandar"
    " sturen stuur mailen opsturen",
    "call": "call phone ring anrufen zurückrufen appeler rappeler llamar bellen bel terugbellen",
    "review": "review read comment lesen gegenlesen durchsehen relire lire revisar leer nalezen lezen doorlezen",
    "check": "check verify look prüfen vérifier comprobar controleren checken nakijken",
    "confirm": "confirm bestätigen confirmer confirmar bevestigen bevestig",
    "approve": "approve freigeben genehmigen valider approuver aprobar goedkeuren keur",
    "sign": "sign unterschreiben unterzeichnen signer firmar tekenen ondertekenen teken",
    "pay": "pay zahlen bezahlen überweisen payer régler pagar betalen betaal overmaken",
    "meet": "meet talk discuss speak besprechen treffen parler discuter hablar bespreken afspreken",
    "collect": "collect pick fetch abholen récupérer retirer recoger ophalen afhalen haal",
    "complete": "complete fill finish submit file ausfüllen einreichen remplir compléter rellenar completar invullen",
    "book": "book reserve schedule arrange buchen reservieren réserver reservar boeken boek reserveren reserveer",
    "renew": "renew verlängern erneuern renouveler renovar verlengen verleng vernieuwen",
    "update": "update fix correct change aktualisieren korrigieren ändern corriger mettre actualizar corregir bijwerken"
    " aanpassen",
    "cancel": "cancel kündigen stornieren résilier annuler cancelar opzeggen annuleren",
    "prepare": "prepare draft write vorbereiten erstellen préparer rédiger preparar redactar voorbereiden opstellen",
}
_DEED_OF = {verb: heads.DEEDS.index(deed) for deed, verbs in _DEEDS.items() for verb in verbs.split()}


@dataclass
class Example:
    words: NDArray[np.int64]
    marks: NDArray[np.int64]
    rows: NDArray[np.int64]
    of_sentence: NDArray[np.int64]  # by row and head
    of_window: NDArray[np.int64]
    pointers: NDArray[np.bool_]  # by pointer, row and piece: the right pieces, if any is known
    mail: int  # the number of its message
    variant: int  # of that message; each epoch shows one
    source: str
    part: str
    is_dull: bool  # mass mail with nothing in it, of which a sample is enough


def letter_for(mail: Labelled) -> Letter:
    message = mail.message
    now = message.date or datetime.now(UTC)
    language = guess_language(message.text[:1500])
    context = Context(now, now.tzinfo or UTC, "language" in mail.label, language)
    return letter_of(message, seat_of(message, mail.addresses), context)


def _letters(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "", text)


class _Alignment:
    """Labels count in the raw body and sentences in cleaned text. Both have the same plain letters and digits."""

    def __init__(self, mail: Labelled, letter: Letter) -> None:
        self._mail, self._letter = mail, letter
        self._before = [0, *accumulate(c.isascii() and c.isalnum() for c in mail.body)]
        body, cursor = _letters(mail.body), 0
        unread = [*mail.label.get("unread", []), [mail.label.get("own_end", len(mail.body)), len(mail.body)]]
        self.spans: dict[int, tuple[int, int]] = {}  # of the sentences that the labeller saw
        for number, sentence in enumerate(letter.sentences[1:], 1):
            if (start := body.find(plain := _letters(sentence), cursor)) >= 0:
                cursor = start + len(plain)
                if not any(self._before[a] <= start < self._before[b] for a, b in unread):
                    self.spans[number] = (start, cursor)

    def sentences(self, span: list[int] | None) -> list[int]:
        if span is None:
            return [SUBJECT]
        low, high = self._before[span[0]], self._before[span[1]]
        return [n for n, (a, b) in self.spans.items() if 2 * (min(b, high) - max(a, low)) > min(b - a, high - low)]

    def matter(self, item: Item, pieces: list[Piece]) -> list[int]:
        if "matter_in_subject" in item:
            named = self._mail.message.subject[slice(*item["matter_in_subject"])]
            start = self._letter.sentences[SUBJECT].find(named)
            inside = range(start, start + len(named) if start >= 0 else 0)
            return [at for at, piece in enumerate(pieces) if piece.sentence == SUBJECT and piece.start in inside]
        inside = range(*(self._before[offset] for offset in item.get("matter", (0, 0))))
        found = []
        for at, piece in enumerate(pieces):
            if piece.sentence in self.spans:
                text = self._letter.sentences[piece.sentence]
                place = self.spans[piece.sentence][0] + len(_letters(text[: piece.start]))
                found += [at] * (place in inside and text[piece.start].isalnum())
        return found


def examples_of(mail: Labelled, number: int, variant: int, tokenise: Tokenise) -> Iterator[Example]:
    letter = letter_for(mail)
    alignment = _Alignment(mail, letter)
    for window in windows_of(letter, tokenise):
        if window.facts[-1] and alignment.spans.keys().isdisjoint(window.sentences):
            continue
        targets = _Targets(mail, letter, window, alignment)
        is_dull = mail.label["genre"] not in ("person", "chat", "pitch", "alarm") and not mail.label["items"]
        is_dull &= "language" not in mail.label
        yield Example(
            np.array([piece.word for piece in window.pieces]),
            np.array(window.marks),
            np.array(window.rows),
            np.array(list(targets.of_sentence.values())).T,
            np.array([targets.of_window[name] for name in heads.OF_WINDOW]),
            targets.pointers,
            number,
            variant,
            mail.source,
            mail.part,
            is_dull,
        )


def all_examples(mails: Sequence[Labelled], base: Path | None) -> list[Example]:
    """In the base model's pieces, or with no folder of it in the built-in model's."""
    tokenise = word_pieces(base / base_model.VOCABULARY) if base else hashed_words
    return [
        example
        for number, variants in enumerate(with_variants(mails))
        for variant, mail in enumerate(variants)
        for example in examples_of(mail, number, variant, tokenise)
    ]


class _Targets:
    def __init__(self, mail: Labelled, letter: Letter, window: Window, alignment: _Alignment) -> None:
        self._letter, self._window, self._alignment = letter, window, alignment
        numbers, label = window.sentences, mail.label
        self.of_sentence = {name: np.full(len(numbers), UNKNOWN) for name in heads.OF_SENTENCE}
        self.pointers = np.zeros((len(heads.POINTERS), len(numbers), len(window.pieces)), bool)
        seen = [row for row, n in enumerate(numbers) if n in alignment.spans or (n == SUBJECT and not window.facts[-1])]
        needs = ("owner", "writer", "event_owner", "event_writer")
        for name in needs:
            self.of_sentence[name][seen] = 0
        # Where two items share a sentence, the one that matters more is written last.
        for item in sorted(
            label["items"], key=lambda i: (heads.NEEDS.index(i["owner"]), heads.NEEDS.index(i["writer"]))
        ):
            spanned = alignment.sentences(item["span"])
            if rows := [row for row in seen if numbers[row] in spanned]:
                (self._event if item["act"] == "event" else self._duty)(item, rows, spanned)
        if not mail.knows_owner:
            self.of_sentence["owner"][:] = self.of_sentence["event_owner"][:] = UNKNOWN
        self.of_window = {name: int(self.of_sentence[name].max()) for name in needs}
        self.of_window |= {"genre": heads.GENRES.index(label["genre"]), "reply": UNKNOWN}
        if (reply := label.get("reply")) and not window.facts[-1]:
            self.of_window["reply"] = heads.REPLIES.index(reply["does"])
            if reply["span"]:
                spanned = alignment.sentences(reply["span"])
                self.of_sentence["replies"][seen] = [numbers[row] in spanned for row in seen]

    def _point(self, name: str, rows: list[int], pieces: list[int]) -> None:
        self.pointers[heads.POINTERS.index(name), rows] = np.isin(range(len(self._window.pieces)), pieces)

    def _raise(self, name: str, rows: list[int], need: str) -> None:
        self.of_sentence[name][rows] = np.maximum(self.of_sentence[name][rows], heads.NEEDS.index(need))

    def _event(self, item: Item, rows: list[int], _: list[int]) -> None:
        self._raise("event_owner", rows, item["owner"])
        self._raise("event_writer", rows, item["writer"])
        matter = self._alignment.matter(item, self._window.pieces)
        self._point("event_start", rows, matter[:1])
        self._point("event_end", rows, matter[-1:])
        self._point("event_day", rows, self._on_day(item["due"]))

    def _duty(self, item: Item, rows: list[int], spanned: list[int]) -> None:
        self._raise("owner", rows, item["owner"])
        self._raise("writer", rows, item["writer"])
        title = _WORD.findall(item["title"].lower())
        verb = title[-1] if self._letter.context.language in ("de", "nl") and title[0] not in _DEED_OF else title[0]
        targets = self.of_sentence
        targets["act"][rows] = heads.ACTS.index(item["act"])
        targets["deed"][rows] = _DEED_OF.get(verb, 0)
        targets["goes_on"][rows] = [self._window.sentences[row] != spanned[0] for row in rows]
        targets["anyone"][rows] = item["binds"] == "any"
        targets["lapses"][rows] = item["until"] is not None
        matter = self._alignment.matter(item, self._window.pieces)
        self._point("matter_start", rows, matter[:1])
        self._point("matter_end", rows, matter[-1:])
        day = item["due"] or item["until"]
        self._point("day", rows, self._on_day(day) if day else [0])
        words = self._words(spanned)
        start = next((at for at, word in words.items() if word == verb), 0)
        self._point("verb", rows, [start])
        sentence = self._window.pieces[start].sentence
        kept = [at for at, word in self._words([sentence]).items() if at >= start and word in title and len(word) > 3]
        self._point("clause_end", rows, kept[-1:] if start else [])

    def _words(self, sentences: list[int]) -> dict[int, str]:
        """In lower case, by the piece that begins each."""
        starts = {(n, word.start()): word[0].lower() for n in sentences for word in _WORD.finditer(self._text(n))}
        pieces = enumerate((piece.sentence, piece.start) for piece in self._window.pieces)
        return {at: starts[place] for at, place in pieces if place in starts}

    def _text(self, sentence: int) -> str:
        return self._letter.sentences[sentence] if sentence >= 0 else ""

    def _on_day(self, day: str | None) -> list[int]:
        found = []
        for at, piece in enumerate(self._window.pieces):
            for mention in self._window.mentions[piece.sentence]:
                days = (mention.start.isoformat()[:10], (mention.end or mention.start).isoformat()[:10])
                is_inside = mention.at <= piece.start < mention.at + len(mention.text)
                found += [at] * (is_inside and day is not None and days[0] <= day <= days[1])
        return found
