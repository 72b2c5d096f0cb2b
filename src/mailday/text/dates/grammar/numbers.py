"""Numbers in words, ordinals, years and lengths of time."""

from mailday.text.dates.arithmetic import DAYS_IN, MINUTES_IN, MONTHS_IN
from mailday.text.dates.chart import Productions
from mailday.text.dates.numerals import full_year
from mailday.text.dates.times import Clock, Length

rule = Productions()

_SIZES = [*MINUTES_IN, "workday", *DAYS_IN, *MONTHS_IN]

rule.same("number", "Spelled")
rule.same("nth", "Ordinal", "Digit_nth")
rule.same("digit_nth", "Dom ordinal_suffix")
rule.same("length", "Length or_so")
rule.same("count", "Number", "Vague")


@rule("spelled", "Spelled dash? Spelled")
@rule("ordinal", "Spelled dash? Ordinal")
def tens_and_ones(tens: int, ones: int) -> int | None:
    return tens + ones if tens >= 20 and tens % 10 == 0 and ones < 10 else None


@rule("count", "Spelled hundred and? Spelled?")
def hundreds(count: int, rest: int | None) -> int | None:
    return count * 100 + (rest or 0) if count < 10 else None


@rule("count", "a hundred and? Spelled?")
def a_hundred(rest: int | None) -> int | None:
    return hundreds(1, rest)


@rule("count", "a dozen", "Spelled dozen")
def dozens(count: int = 1) -> int:
    return 12 * count


@rule("dom", "Spelled")
def spelled_day(number: int) -> int | None:
    return number if number <= 31 else None


@rule("hour", "Spelled")
def spelled_hour(number: int) -> Clock | None:
    return Clock(number, doubt="alone") if number <= 24 else None


@rule("year", "Spelled dash|zero? Spelled", "Spelled hundred and? Spelled?")
def year_in_hundreds(hundreds: int, rest: int | None) -> int | None:
    return hundreds * 100 + (rest or 0) if 17 <= hundreds <= 19 or (hundreds == 20 and (rest or 0) >= 10) else None


@rule("year", "Spelled thousand", "Spelled thousand and? Spelled")
def year_in_thousands(thousands: int, rest: int = 0) -> int | None:
    return 2000 + rest if thousands == 2 else None


@rule("year", "apostrophe Two_digits")
def short_year(digits: int) -> int:
    return full_year(digits)


@rule("length", "Count dash|more? Unit", "Count Short_unit", "Count Unit_letter")
def counted(count: float, unit: str) -> Length | None:
    return None if unit in ("half", "weekend") else Length(((count, unit),))


@rule("length", "Spoken_length")
def so_many_minutes(minutes: int) -> Length | None:
    return counted(minutes, "minute")


@rule("length", "Number hour_letter Two_digits")
def hours_and_minutes(hours: int, minutes: int) -> Length | None:
    return so_many_minutes(hours * 60 + minutes)


@rule("length", "a Unit")
def single(unit: str) -> Length | None:
    # "In a minute" and "a second ago" are figures of speech.
    return None if unit in ("second", "minute") else counted(1, unit)


@rule("length", "a? half a? Unit")
def half_of(unit: str) -> Length | None:
    return counted(0.5, unit)


@rule("length", "Number and_a_half Unit", "Number Unit and_a_half")
def and_a_half(count: float, unit: str) -> Length | None:
    return counted(count + 0.5, unit)


@rule("length", "a Unit and_a_half")
def one_and_a_half(unit: str) -> Length | None:
    return counted(1.5, unit)


@rule("length", "Number to|or Number Unit")
def at_most(least: float, most: float, unit: str) -> Length | None:
    return counted(most, unit) if least < most else None


@rule("length", "Length and|comma? Length")
def compound(large: Length, small: Length) -> Length | None:
    descending = _SIZES.index(large.unit) > _SIZES.index(small.counts[0][1])
    return Length(large.counts + small.counts) if descending else None
