from datetime import timedelta

import pytest

from mailday.text.locale import day_first, guess_language, zone_is_day_first


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Could you send the plan to me?", "en"),
        ("Kannst du mir bitte den Plan schicken?", "de"),
        ("Pouvez-vous nous envoyer le plan pour lundi ?", "fr"),
        ("¿Puedes enviar el plan para el lunes, por favor?", "es"),
        ("Kun je het plan naar mij sturen?", "nl"),
        ("Flying to LA", "en"),
        ("", "en"),
    ],
)
def test_language(text, language):
    assert guess_language(text) == language


@pytest.mark.parametrize(
    ("language", "domain", "text", "hours", "expected"),
    [
        ("de", "firm.example", "", None, True),
        ("de", "firm.example", "sent 03/25/2026", None, False),
        ("en", "firm.us", "sent 25/03/2026", None, True),
        ("en", "firm.co.uk", "$5", None, True),
        ("en", "school.edu", "€5", None, False),
        ("en", "firm.io", "£5", -5, True),
        ("en", "firm.com", "$5", 1, False),
        ("en", "firm.com", "", 1, True),
        ("en", "firm.com", "", -8, False),
    ],
)
@pytest.mark.parametrize("habit", [True, False])
def test_the_strongest_sign_gives_the_order(language, domain, text, hours, expected, habit):
    assert day_first(language, domain, text, hours and timedelta(hours=hours), habit) is expected


@pytest.mark.parametrize("habit", [True, False])
def test_with_no_sign_the_users_habit_stands(habit):
    assert day_first("en", "firm.com", "on 03/04", timedelta(0), habit) is habit


@pytest.mark.parametrize(("zone", "expected"), [("Europe/London", True), ("America/Chicago", False), ("UTC", False)])
def test_habit_by_zone(zone, expected):
    assert zone_is_day_first(zone) is expected
