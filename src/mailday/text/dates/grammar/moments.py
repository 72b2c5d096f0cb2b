"""A day with its time."""

from datetime import date, timedelta

from mailday.text.dates.chart import Productions
from mailday.text.dates.grammar.clock import part_of_day
from mailday.text.dates.grammar.units import in_year, weekday_of
from mailday.text.dates.periods import Period, relative, weekday_period
from mailday.text.dates.times import Clock, Hours, Length, Moment

rule = Productions()

_ANY_DAY = date(2000, 1, 1)


@rule(
    "moment", "Period comma|dash|for|colon|separator? Hours", "Period open Hours close", "Period comma? any_time Hours"
)
def day_then_time(period: Period, hours: Hours) -> Moment | None:
    if period.unit != "day" or period.form == "end" or hours.doubt in ("alone", "odd"):
        return None
    # "The 2nd 3-5" and "the first morning" are no dates.
    if period.doubt in ("lead", "for", "on") and hours.doubt not in ("", "count"):
        return None
    return Moment(period, hours)


@rule("moment", "Period Clock")
def day_then_number(period: Period, clock: Clock) -> Moment | None:
    """ "Friday 10.30", "tomorrow 3"."""
    spoken = period.form in ("weekday", "named", "placed", "full") and not period.doubt
    return Moment(period, Hours(clock, doubt="count")) if spoken and clock.doubt == "alone" and clock.minute else None


@rule("moment", "Hours comma|on|of|dash? Period", "Hours comma on Period", "Hours open Period close")
def time_then_day(hours: Hours, period: Period) -> Moment | None:
    if hours.doubt == "part" and period.form not in ("date", "full", "weekday", "holiday", "named"):
        return None
    moment = day_then_time(period, hours)
    return moment and moment._replace(time_first=True)


@rule("period", "Period comma? whole_of day", "whole_of day on? Period")
def all_day(day: Period) -> Period | None:
    return day if day.unit == "day" else None


@rule("moment", "Day_part")
def day_part(meaning: str) -> Moment:
    """ "Tonight", "dinsdagmiddag"."""
    kind, number, part = meaning.split()
    period = weekday_period(int(number)) if kind == "weekday" else relative("day", int(number))
    return Moment(period, part_of_day(part))


@rule("moment", "section|later|earlier? Shift Part")
def shifted_part(days: int, part: str) -> Moment | None:
    """ "This afternoon", "last night"."""
    return None if part == "lunch" else Moment(relative("day", days), part_of_day(part))


@rule("moment", "the Part before_last")
def part_before_last(part: str) -> Moment | None:
    return shifted_part(-2, part)


@rule("moment", "Period comma? Ahead")
def today_in(day: Period, length: Length) -> Moment | None:
    """ "Today, in three hours"."""
    is_today = day.form == "named" and day.place(_ANY_DAY).first == _ANY_DAY
    return Moment(from_now=(length, 1)) if is_today and length.on_clock else None


@rule("moment", "Period Meridiem")
def half_of_day(day: Period, hours: int) -> Moment | None:
    """ "Monday am"."""
    return day_then_time(day, part_of_day("afternoon" if hours else "morning")) if day.form != "date" else None


@rule("moment", "the? Rank Weekday Hours of|in Whole")
def time_on_nth_weekday(nth: int, weekday: int, hours: Hours, whole: Period) -> Moment | None:
    day = weekday_of(nth, weekday, whole)
    return day and day_then_time(day, hours)


@rule("moment", "Moment comma? Hours")
def part_then_time(moment: Moment, hours: Hours) -> Moment | None:
    """ "Tonight at 8", and "8 tomorrow in the morning"."""
    if not moment.hours or moment.until:
        return None
    part, time = (moment.hours, hours) if moment.hours.doubt == "part" else (hours, moment.hours)
    if part == time:  # "first thing Monday morning"
        return moment
    if part.doubt != "part" or time.doubt in ("part", "odd", "alone"):
        return None
    return moment._replace(hours=time._replace(part=part.part))


@rule("moment", "Moment comma? Hour")
def part_then_number(moment: Moment, clock: Clock) -> Moment | None:
    """ "Tomorrow morning 9". A low number is more likely a count."""
    return part_then_time(moment, Hours(clock, doubt="count")) if 5 <= clock.hour <= 12 else None


@rule("moment", "Hour comma? Moment")
def number_then_part(clock: Clock, moment: Moment) -> Moment | None:
    """ "7 tonight"."""
    return part_then_number(moment, clock) if moment.period and moment.period.form == "named" else None


@rule("moment", "Hours comma|on? Moment")
def time_then_part(hours: Hours, moment: Moment) -> Moment | None:
    return part_then_time(moment, hours)


@rule("moment", "Moment comma|of? Period", "Moment open Period close")
def moment_in_week(moment: Moment, outer: Period) -> Moment | None:
    """ "Tuesday afternoon next week", "Friday at 3, 13 March"."""
    day = moment.period
    if not day or moment.until or outer.doubt not in ("", "noun"):
        return None
    if day.cycle == outer.unit:
        return moment._replace(period=day.inside(outer))
    return moment._replace(period=outer) if day.form in ("weekday", "named") and outer.form == "date" else None


@rule("moment", "Period comma? Day_part")
def week_then_part(outer: Period, meaning: str) -> Moment | None:
    return moment_in_week(day_part(meaning), outer) if outer.unit == "week" else None


@rule("moment", "offer Clock on? Period")
def offered(clock: Clock, period: Period) -> Moment | None:
    """ "Can you do 2 on Thursday?" """
    return day_then_time(period, Hours(clock)) if clock.doubt == "alone" and clock.hour <= 12 else None


@rule("moment", "Moment Year")
def year_last(moment: Moment, year: int) -> Moment | None:
    """ "Mon Mar 9 10:00:00 2026", as in logs."""
    day = moment.period and in_year(moment.period, year)
    return moment._replace(period=day) if day else None


@rule("moment", "Moment comma? Zone")
def zone_last(moment: Moment, zone: str) -> Moment | None:
    if not moment.hours or moment.hours.zone or not moment.hours.start:
        return None
    return moment._replace(hours=moment.hours._replace(zone=zone))


@rule("moment", "from? Moment to Clock", "between Moment and Clock")
def ending_later(moment: Moment, end: Clock) -> Moment | None:
    """ "From 4pm today to 5pm"."""
    if not moment.time_first or not moment.hours or not moment.hours.start or moment.hours.end or end.doubt:
        return None
    return moment._replace(hours=moment.hours._replace(end=end))


@rule("moment", "from? Moment to Moment", "between Moment and Moment")
def across_days(first: Moment, last: Moment) -> Moment | None:
    if any(not end.hours or end.hours.end or end.until for end in (first, last)):
        return None
    return first._replace(until=last)


@rule("moment", "from Clock to Moment", "between Clock and Moment")
def until_another_day(start: Clock, last: Moment) -> Moment | None:
    """ "From 2pm till tomorrow 4pm"."""
    return None if start.doubt or last.time_first else across_days(Moment(relative("day", 0), Hours(start)), last)


@rule("moment", "Length after Moment")
def after_time(length: Length, moment: Moment, sign: int = 1) -> Moment | None:
    """ "Half an hour after noon tomorrow"."""
    hours = moment.hours
    if not length.on_clock or not hours or not hours.start or hours.end or hours.window:
        return None
    minutes = hours.start.likely(hours.part) + length.elapsed(_ANY_DAY, sign) // timedelta(minutes=1)
    return moment._replace(hours=hours._replace(start=Clock(*divmod(minutes, 60), fixed=True)))


@rule("moment", "Length before Moment")
def before_time(length: Length, moment: Moment) -> Moment | None:
    return after_time(length, moment, -1)
