"""Dates, time zones and lengths of time, as typed. Each reader raises a ValueError that says what to write."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

from logitlab.errors import unknown
from logitlab.records.text import number

_EXAMPLE = "Write it like 2027-03-12 23:59."
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)? ?(?P<offset>Z|UTC|[+-]\d\d(:?\d\d)?)?")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MINUTES = {"m": 1, "min": 1, "minute": 1, "h": 60, "hr": 60, "hour": 60, "d": 1440, "day": 1440}


def read_zone(text: str) -> ZoneInfo:
    """Take only places and UTC: an abbreviation such as EST knows nothing of daylight saving."""
    places = {name.lower(): name for name in available_timezones() if "/" in name or name == "UTC"}
    if name := places.get(text.lower().replace(" ", "_")):
        return ZoneInfo(name)
    if "/" in text:
        raise ValueError(unknown("time zone", text, places.values()))
    raise ValueError(f"{text!r} is not the name of a place's time zone, like Europe/London or America/New_York.")


def read_time(text: str, zone: ZoneInfo | None) -> datetime:
    """Return the moment. Without an offset of its own, it is read on the clocks of `zone`."""
    time = read_clock(text)
    if time.tzinfo:
        return time
    if zone is None:
        raise ValueError(f"{text!r} needs a time zone. Add a line like `time zone: Europe/London` at the top.")
    first, second = time.replace(tzinfo=zone), time.replace(tzinfo=zone, fold=1)
    if first.utcoffset() == second.utcoffset():
        return first
    if first.timestamp() > second.timestamp():
        raise ValueError(f"{text!r} does not exist in {zone}, since the clocks go forward then.")
    choices = " or ".join(each.isoformat(" ", "minutes") for each in (first, second))
    raise ValueError(f"{text!r} comes twice in {zone}, since the clocks go back then. Write {choices}.")


def read_clock(text: str) -> datetime:
    """Read a date with its time of day, in any spelling that has one reading."""
    try:
        if _ISO.fullmatch(text):
            readings = {datetime.fromisoformat(re.sub(r" ?(UTC|Z)$", "Z", re.sub(r" (?=[+-])", "", text)))}
        else:
            readings = _readings(text)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{text!r} is not a date and time. {_EXAMPLE}") from error
    time = min(readings)
    if len({reading.time() for reading in readings}) > 1:
        raise ValueError(f"{text!r} has no time of day. {_EXAMPLE}")
    if not 2000 <= time.year < 2200 or {str(reading.year) in text for reading in readings} != {True}:
        raise ValueError(f"{text!r} has no year that can be meant. {_EXAMPLE}")
    if len(readings) > 1:
        raise ValueError(f"{text!r} leaves it open which day and month are meant. {_EXAMPLE}")
    named = re.search("|".join(_WEEKDAYS), text.lower())
    if named and named[0] != _WEEKDAYS[time.weekday()]:
        raise ValueError(f"{text!r} names the wrong weekday: that date is a {time:%A}.")
    return time


def _readings(text: str) -> set[datetime]:
    """Parse with two sets of defaults and in both orders, so that whatever is left open shows as a difference."""
    from dateutil import parser

    def no_zone(name: str | None, offset: int | None) -> None:
        if name or offset is not None:
            raise ValueError("a time zone's abbreviation")

    if re.search(r":\d(?!\d)", text):
        raise ValueError("a digit of the minutes is lost")
    orders = [False] if re.match(r"\d{4}", text) else [False, True]
    defaults = datetime(2001, 1, 1, 0), datetime(2002, 3, 2, 1)
    return {parser.parse(text, default=d, dayfirst=order, tzinfos=no_zone) for d in defaults for order in orders}


def read_duration(text: str) -> timedelta:
    match = re.fullmatch(r"([\d.,]+) ?([a-z]+?)s?", text.lower())
    amount = number(match[1]) if match else None
    if text == "0":
        return timedelta()
    if not match or amount is None or match[2] not in _MINUTES or amount > 10_000:
        raise ValueError(f"{text!r} is not a length of time, like 15 minutes, 2 hours or 1 day.")
    return timedelta(minutes=amount * _MINUTES[match[2]])


def shown(time: datetime, zone: ZoneInfo | None) -> str:
    return f"{time.astimezone(zone or UTC):%Y-%m-%d %H:%M %Z}"
