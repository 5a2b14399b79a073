"""Times of day and dates, in a game's own time zone."""

import re
from datetime import date, datetime, time, timedelta, tzinfo
from zoneinfo import available_timezones

from ludometry.core.words import did_you_mean, quoted
from ludometry.errors import InputError


def find_zone(name: str | None) -> str:
    """Check a time zone's name, or give this computer's."""
    if not name:
        from tzlocal import get_localzone_name

        try:
            return get_localzone_name() or "UTC"
        except (LookupError, ValueError):
            return "UTC"
    known = {each.lower(): each for each in available_timezones()}
    if name.lower() not in known:
        hint = did_you_mean(name, sorted(known.values())) or " Write it as Europe/London."
        raise InputError(
            f"there is no time zone {quoted(name)}.{hint}", code="unknown_name", field="timezone"
        )
    return known[name.lower()]


def parse_time_of_day(text: str) -> time:
    try:
        return datetime.strptime(text.strip(), "%H:%M").time()
    except ValueError:
        raise InputError(
            f"{quoted(text)} is no time of day. Write it as 23:30.", field="deadline_time"
        ) from None


def parse_moment(text: str | datetime, zone: tzinfo, time_of_day: str) -> datetime:
    """Read a local date and time. A date alone means `time_of_day` on that day."""
    try:
        if isinstance(text, datetime):
            moment = text
        elif len(text.strip()) <= len("2027-01-31"):
            day = date.fromisoformat(text.strip())
            moment = datetime.combine(day, parse_time_of_day(time_of_day))
        else:
            moment = datetime.fromisoformat(text.strip())
    except ValueError:
        moment = None
    if moment is None or not 1971 <= moment.year <= 2999:
        raise InputError(
            f"{quoted(str(text))} is no date. Write it as 2027-01-31 or '2027-01-31 23:30'.",
            field="when",
        )
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def has_zone(when: str | datetime) -> bool:
    if isinstance(when, datetime):
        return when.tzinfo is not None
    return bool(re.search(r":\d\d(\.\d+)?(Z|[-+]\d\d(:?\d\d)?)$", when.strip()))


def readings(moment: datetime) -> list[datetime]:
    """Give both moments that a local time may mean. They differ in the hour that clocks repeat."""
    earlier, later = moment.replace(fold=0), moment.replace(fold=1)
    return [earlier, later] if earlier.timestamp() < later.timestamp() else [earlier]


def days_later(now: datetime, days: int, time_of_day: str) -> int:
    """Give a Unix time. Days are the calendar's, so a change of the clocks moves no time of day."""
    day = now.date() + timedelta(days)
    return int(datetime.combine(day, parse_time_of_day(time_of_day), now.tzinfo).timestamp())


def local(timestamp: float | None, zone: tzinfo) -> datetime | None:
    return None if timestamp is None else datetime.fromtimestamp(timestamp, zone)


def show_moment(moment: datetime | None) -> str:
    return "" if moment is None else f"{moment:%a} {moment.day} {moment:%b %Y, %H:%M %Z}"


def show_until(moment: datetime | None) -> str:
    """Give the words that end a clause about something with this end, if it has one."""
    return f" until {show_moment(moment)}" if moment else ""
