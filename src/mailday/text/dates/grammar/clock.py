"""Times of day, ranges of them, parts of the day and zones."""

from mailday.text.dates.chart import Productions
from mailday.text.dates.times import Clock, Hours, Length

rule = Productions()

rule.same("clock", "Hour")
rule.same("zone", "Place time_word", "zone_lead Place", "open Zone close")
rule.same("minutes", "Number minute?", "a? Fraction")
rule.same("spoken_minutes", "Spelled minute?", "and? Fraction_after")


@rule("clock", "Named_time")
def named_time(minutes: int) -> Clock:
    return Clock(*divmod(minutes, 60), fixed=True)


@rule("clock", "Hour Named_time")
def twelve_noon(clock: Clock, minutes: int) -> Clock | None:
    return named_time(minutes) if clock.hour == 12 else None


@rule("clock", "Clock|Packed_clock Meridiem|Meridiem_letter")
def with_meridiem(clock: Clock, hours: int) -> Clock | None:
    if clock.hour > 12:
        return clock._replace(doubt="") if hours else None
    return Clock(clock.hour % 12 + hours, clock.minute, fixed=True)


@rule("clock", "Clock Spaced_meridiem")
def with_spaced_letter(clock: Clock, hours: int) -> Clock | None:
    """ "7:30 p". After a bare number the letter could be pence or pages."""
    return None if clock.doubt else with_meridiem(clock, hours)


@rule("clock", "Clock oclock", "Clock dash? ish")
def oclock(clock: Clock) -> Clock:
    return clock._replace(doubt="")


@rule("clock", "Clock hour_letter")
def with_hour_letter(clock: Clock) -> Clock:
    """ "15h" is also a length, so it needs "at" or a day."""
    return clock._replace(doubt=clock.doubt and "h", fixed=clock.fixed or clock.hour >= 7)


@rule("clock", "Packed_clock military")
def military(clock: Clock) -> Clock:
    return clock._replace(fixed=True, doubt="h")


@rule("clock", "Hour hour_letter|oclock Two_digits")
def hour_then_minutes(clock: Clock, minute: int) -> Clock | None:
    return clock._replace(minute=minute, doubt="", fixed=clock.fixed or clock.hour >= 7) if minute < 60 else None


@rule("clock", "Hour dash? Spoken_minutes")
def spoken(clock: Clock, minute: int) -> Clock | None:
    return clock._replace(minute=minute) if clock.hour <= 12 and (10 <= minute < 60 or minute < 0) else None


@rule("clock", "Hour zero Spelled")
def spoken_with_zero(clock: Clock, minute: int) -> Clock | None:
    return clock._replace(minute=minute) if minute < 10 else None


@rule("clock", "Minutes past Hour")
def minutes_past(minutes: int, clock: Clock) -> Clock | None:
    return clock._replace(minute=minutes, doubt="h") if minutes in range(5, 31, 5) else None


@rule("clock", "a? Fraction minutes_to Hour", "Number minute minutes_to Hour")
def minutes_to(minutes: int, clock: Clock) -> Clock | None:
    return clock._replace(minute=-minutes, doubt="h") if minutes in range(5, 30, 5) else None


@rule("clock", "Spelled minutes_to Hour")
def spoken_minutes_to(minutes: int, clock: Clock) -> Clock | None:
    """ "Twenty to nine". With five or ten it could as well be a range of hours."""
    return minutes_to(minutes, clock) if minutes >= 20 else None


@rule("clock", "Half_hour Hour")
def half_hour(minutes: int, clock: Clock) -> Clock:
    """ "Half two" is 2:30, and "halb zwei" 1:30."""
    return clock._replace(minute=minutes, doubt="h")


@rule("hours", "Clock")
def bare_time(clock: Clock) -> Hours:
    return Hours(clock, doubt=clock.doubt)


@rule("hours", "at about? Clock")
def at_time(clock: Clock) -> Hours | None:
    return None if clock.doubt == "odd" else Hours(clock, doubt="count" if clock.doubt == "alone" else "")


@rule("hours", "about|hedge Clock")
def about_time(clock: Clock) -> Hours | None:
    return None if clock.doubt == "odd" else Hours(clock, doubt="loose" if clock.doubt else "")


@rule("hours", "by|before about? Clock")
def by_time(clock: Clock) -> Hours | None:
    hours = at_time(clock)
    return hours and hours._replace(due=True)


@rule("hours", "after Clock", "from? Clock onwards")
def after_time(clock: Clock) -> Hours | None:
    hours = at_time(clock)
    return hours and hours._replace(window=True)


@rule("hours", "any_time by|before Clock")
def any_time_before(clock: Clock) -> Hours | None:
    hours = at_time(clock)
    return hours and hours._replace(start=None, end=clock, window=True)


@rule("hours", "Clock to Clock")
def time_range(start: Clock, end: Clock) -> Hours | None:
    if "odd" in (start.doubt, end.doubt) or (start.doubt == "alone" and start.hour >= 20 and 5 < end.hour <= 12):
        return None
    return Hours(start, end, doubt="loose" if start.doubt and end.doubt == "alone" else "")


@rule("hours", "from|at about? Clock to Clock", "about|hedge|free Clock to Clock")
def from_time(start: Clock, end: Clock) -> Hours | None:
    return time_range(start, end)


@rule("hours", "from? Clock Zone to Clock")
def range_with_zones(start: Clock, zone: str, end: Clock) -> Hours | None:
    hours = time_range(start, end)
    return hours and hours._replace(zone=zone)


@rule("hours", "between Clock and|to Clock")
def window(start: Clock, end: Clock) -> Hours | None:
    hours = time_range(start, end)
    return hours and hours._replace(window=True)


@rule("hours", "from Clock")
def starting(clock: Clock) -> Hours | None:
    return None if clock.doubt else Hours(clock)


@rule("hours", "in|at|on? the? Part", "in? the? section|later|earlier dash|in? the? Part")
def part_of_day(part: str) -> Hours:
    return Hours(part=part, window=True, doubt="part")


@rule("hours", "by|before the? Part")
def by_part(part: str) -> Hours:
    return Hours(part=part, window=True, due=True, doubt="part")


@rule("hours", "after Part")
def after_lunch(part: str) -> Hours | None:
    return Hours(Clock(13), window=True, doubt="part") if part == "lunch" else None


@rule("hours", "Hours comma? Hours")
def time_in_part(first: Hours, second: Hours) -> Hours | None:
    """ "At 8 in the evening", "morning, 9 to 11"."""
    part, time = (first, second) if first.doubt == "part" else (second, first)
    if part.doubt != "part" or part.start or time.part or time.doubt in ("part", "odd", "alone"):
        return None
    return time._replace(part=part.part, doubt="")


@rule("hours", "Clock in|at the? Part")
def number_in_part(clock: Clock, part: str) -> Hours | None:
    return None if clock.doubt == "odd" else Hours(clock, part=part)


@rule("hours", "at Packed_clock")
def at_packed_time(clock: Clock) -> Hours | None:
    """ "At 1130"."""
    return Hours(clock, doubt="loose") if clock.minute % 15 == 0 and (clock.minute or clock.hour > 7) else None


@rule("hours", "Hours Zone")
def in_zone(hours: Hours, zone: str) -> Hours | None:
    return hours._replace(zone=zone, doubt="") if hours.doubt not in ("part", "odd") else None


@rule("hours", "Hours comma? for about? Length", "Hours open Length close")
def lasting(hours: Hours, length: Length) -> Hours | None:
    if not length.on_clock or hours.end or hours.window or hours.doubt not in ("", "count"):
        return None
    return hours._replace(length=length, doubt="")


@rule("zone", "utc Sign Clock|Packed_clock")
def offset(sign: int, clock: Clock) -> str | None:
    return f"{sign * (clock.hour * 60 + clock.minute):+}" if clock.hour <= 14 else None


@rule("zone", "Sign Packed_clock")
def header_offset(sign: int, clock: Clock) -> str | None:
    """ "-0500", as in a Date header."""
    return offset(sign, clock) if (clock.fixed or clock.hour >= 10) and clock.minute % 15 == 0 else None


@rule("hours", "iso_time Clock Sign Clock")
def iso_time_with_offset(clock: Clock, sign: int, zone: Clock) -> Hours:
    return Hours(clock._replace(fixed=True), zone=offset(sign, zone) or "")


@rule("hours", "iso_time Clock Zulu?")
def iso_time(clock: Clock, zulu: bool | None) -> Hours | None:
    return None if clock.doubt else Hours(clock._replace(fixed=True), zone="UTC" if zulu else "")
