"""How old something is, in words."""

from datetime import UTC, date, datetime


def with_age(day: date) -> str:
    """Return such as "2026-03-01, 10 months ago"."""
    from babel.dates import format_timedelta

    since = day - datetime.now(UTC).date()
    # With this threshold, twelve days stay twelve days rather than two weeks.
    ago = format_timedelta(since, "day", 2, add_direction=True, locale="en")
    return f"{day}, {ago if since.days < 0 else 'today'}"
