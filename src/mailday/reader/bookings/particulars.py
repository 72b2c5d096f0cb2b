"""What a notice says under a label: its reference and its place."""

import re

_REACH = 6000
_LONGEST_PLACE = 80
_REFERENCE = re.compile(
    r"(?i:\b(?:\w*(?:referen[csz]\w*|réf(?:érence)?|confirm\w+|bestätigung\w*|bevestiging\w*)|ref|pnr|locator|dossier"
    r"|localizador|booking|reserv\w+|réservation|buchung\w*|boeking\w*|auftrag\w*)\b"
    r"(?:[ .:#°]++(?:number|code|no|nr|n|id|is|ist|est|es|nummer|numéro|número|voyage|de|reserva)\b){0,3})"
    r"[\s.:#°*(]{1,40}+((?:[A-Z0-9]{1,12}+-){0,3}[A-Z0-9]{4,14}+)(?![\w/]|[.,:-]\d)"
)
_PLACE = re.compile(
    r"^[ \t]*+(?:location|where|venue|address|place|ort|adresse|treffpunkt|lieu|lugar|dirección|locatie|adres|waar)"
    r"(?: ?:\s*+|\t|\n\s*+| (?=(?-i:[A-Z0-9])))(\S.*+)",
    re.IGNORECASE | re.MULTILINE,
)
_LETTERS_ALONE = 6  # an airline's locator may have no digit


def reference_in(text: str) -> str:
    codes = (found[1] for found in _REFERENCE.finditer(text, 0, _REACH))
    return next((code for code in codes if _is_code(code)), "")


def _is_code(code: str) -> bool:
    if code.isalpha():
        return len(code) == _LETTERS_ALONE and sum(letter in "AEIOU" for letter in code) < 2
    return not re.fullmatch(r"20\d\d(?:-\d\d-\d\d)?", code)


def place_in(text: str) -> str:
    found = _PLACE.search(text, 0, _REACH)
    return " ".join(found[1].split())[:_LONGEST_PLACE] if found and "://" not in found[1] else ""
