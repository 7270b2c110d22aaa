"""Dates in the languages in which an LMS names its folders."""

from datetime import date

import pytest

from grader.intake.times import parse_day


@pytest.mark.parametrize(
    "text",
    [
        "4 août 2031",
        "4 de ago. de 2031",
        "4. August 2031",
        "04-Aug-2031",
        "August 4th, 2031",
        "4 Ağu 2031",
        "2031年8月4日",
        "2031년 8월 4일",
    ],
)
def test_a_date_that_names_its_month_is_read(text):
    assert parse_day(text) == date(2031, 8, 4)


@pytest.mark.parametrize(
    "text",
    [
        "04.08.2031",
        "4 jui 2031",
        "mar. 4 sierpnia 2031",
        "31 février 2031",
        "août 2031",
        "4 août 31",
    ],
)
def test_a_date_that_would_take_a_guess_is_unknown(text):
    assert parse_day(text) is None
