"""What is worked out from one reply serves other turns, and must not carry one's answer to another."""

from grader.checks.loading import load_spec
from grader.checks.model.loaded_model import load_model
from grader.checks.model.records import Position

REPLY = b"Blacks: 1, whites: 0\nEnter guess: "


def read(secret, guess, outcome="prompts"):
    loaded = load_model(load_spec("mastermind"))
    start = loaded.rules.write(Position(secret), None).next
    return loaded.reader.read(start, guess, REPLY, outcome, True)


def wrong(step):
    return [(one.kind, *one.suspects) for one in step.mismatches]


def test_one_reply_is_judged_by_what_each_turn_makes_due():
    assert wrong(read("1234", "1567")) == []
    assert wrong(read("1234", "1562")) == [("value", "whites/no-repeats")]
    assert wrong(read("1234", "1552")) == [("value", "whites/repeats")]
    assert wrong(read("1234", "1567", "ends"))[0][0] == "ends early"
    assert wrong(read("1234", "1567")) == []


def test_turns_that_share_a_reading_lead_to_their_own_states():
    first, second = read("1234", "1562"), read("4321", "4563")
    assert first.lines is second.lines
    assert (first.next.state.secret, second.next.state.secret) == ("1234", "4321")
