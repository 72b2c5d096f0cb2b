import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench import limits as bench
from mailday.agenda import plan
from mailday.app.queries import focusing, lookup
from mailday.app.queries.asking import ask


def titles(answer):
    return [line.title for part in answer.parts for line in part.lines]


def asked(world, question, *flags):
    return world.rows("ask", question, *flags)[0]


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("what should I focus on", "First: Send Noemi the foundation drawings."),
        ("what do I owe this month", "You owe 486.20 USD: 1 bill, due by Tuesday 31 March. 42.00 USD will be paid"),
        (
            "what do I owe next month",
            "No bill is due from 1 to 30 April. The next, to Inkwell Plotting, is due Thursday.",
        ),
        ("did I pay Nimbus", "Yes. Nimbus Storage's bill, 59.00 USD, was paid on Sunday 8 March."),
        ("who hasn't answered me", "You are waiting for 1 answer, from Tobias, overdue."),
        ("who is waiting on me", "You owe 3 replies, to Noemi, Callum and Ingrid."),
        ("am I free Thursday afternoon", "You are free on Thursday 12 March from 12:00 to 17:00"),
        (
            "am I free thursday at 11",
            "You are not free on Thursday 12 March at 11:00. The next free time is Thursday at 12",
        ),
        ("am I free tuesday", "partly free today: 09:00-09:30, 09:45-14:00 and 15:00-17:00"),
        ("am I free at 1:30pm for an hour", "You are not free for 60 minutes today at 13:30"),
        ("am I free tomorrow at 8pm", "You are free tomorrow at 20:00"),
        ("was I free yesterday", "That time has passed"),
        ("what have I got on Friday afternoon", "Friday 13 March"),
        ("what meetings do I have on 1 December", "1 event on Tuesday 1 December"),
        ("what did ingrid ask for", "“Could you send me the window schedule by Friday 13 March?”"),
        ("what did Ingrid and Callum ask for", "1 thing is open for Callum."),
        ("what did Dana ask for", "Nothing is open that Dana asked for."),
        ("what did I promise Yusuf", "Send Yusuf the fee proposal"),
        ("prepare me for my 2pm", "Please read the acoustics report"),
        ("prepare me for my 4pm", "No meeting is in your calendar today at 16:00."),
        ("any mail from mirela on Monday", "We do, in 220 mm"),
        ("any news on the survey", "Waiting for Tobias: the boundary survey"),
        ("what is overdue", "Waiting for Tobias"),
        ("what's due today and what's the weather", "I cannot answer “what is the weather”."),
    ],
)
def test_an_everyday_question(week, question, words):
    answer = ask(week, question)
    assert words in answer.answer
    assert all(f"[{id}]" in answer.answer and lookup.find_any(week, id) for id in answer.ids)


def test_a_compound_lists_each_task_once_with_a_time_that_is_free(week):
    answer = ask(week, "what's due this week, and when can I do it?")
    times = [line.detail.split(";")[0][-5:] for line in answer.parts[0].lines]
    blocks = {block.id: f"{block.start:%H:%M}" for block in focusing.focus(week).blocks}
    assert len(set(times)) == 6 and "09:30" not in times  # the stand-up
    assert times[0] == blocks[answer.ids[0]]
    assert len(titles(answer)) == len(set(titles(answer)))
    assert [(step.tool, step.group, step.needs) for step in answer.steps] == [
        ("planner.tasks", 1, ()),
        ("finance.bills", 1, ()),
        ("calendar.free_time", 1, ()),
        ("planner.fit", 2, (1, 3)),
    ]


def test_work_that_cannot_be_done_in_time_is_said_to_be(week):
    assert "1 cannot be done in time" in ask(week, "when can I work on the fee proposal for 5 hours").answer


def test_a_daily_meeting_is_one_line_of_a_week(week):
    assert titles(ask(week, "meetings this week")) == [
        "Studio stand-up",
        "Library design review",
        "Dental check-up",
        "Site visit, Quay Street",
        "Flight FJ 212: Oslo - Copenhagen",
    ]


def test_money_is_totalled_per_currency_and_includes_what_is_overdue(world):
    for bill in ("rent 1200 EUR due 2026-03-14", "gas 80.50 EUR due 2026-02-27", "hosting 20 USD due 2026-03-12"):
        world.run("bills", "add", bill)
    world.run("bills", "add", "insurance 300 EUR due 2026-04-02")
    answer = asked(world, "what do I owe this month")
    assert "You owe 1,280.50 EUR and 20" in answer["answer"] and "1 overdue" in answer["answer"]
    assert len(answer["ids"]) == 3
    assert "Rent" in asked(world, "what's due this week")["answer"]  # on a Saturday
    assert len(asked(world, "when is the rent due")["ids"]) == 1


def test_a_word_that_matches_nothing_hides_no_bill(week):
    answer = ask(week, "what do I owe, dammit")
    assert "Nothing matches “dammit”" in answer.answer and "486.20 USD" in answer.answer


def test_a_person_may_be_called_bill(world):
    world.receive("Please send the report by Friday.", sender="Bill Owens <bill@client.example>")
    assert asked(world, "what did Bill ask for")["ids"] == [world.listed("tasks")[0]["id"]]


def test_mail_after_the_clock_is_not_found(world):
    world.receive("The budget is fine.", "Budget", at="2026-03-10T15:00")
    assert asked(world, "find the mail about the budget")["ids"] == []


@pytest.mark.parametrize(
    "order", ["mark the report as done", "snooze the report until Monday", "move the report to 20 March"]
)
def test_an_order_changes_nothing_and_names_a_command_that_works(world, order):
    world.receive("Please send the report by Friday.")
    before = world.listed("tasks")
    command = asked(world, order)["answer"].splitlines()[1]
    assert world.listed("tasks") == before and world.rows("history") == []
    world.run(*shlex.split(command)[1:])
    assert world.listed("tasks") != before


def test_what_cannot_be_routed_says_what_can(week):
    answer = ask(week, "what's the weather tomorrow")
    assert (answer.understood, answer.ids, answer.steps) == (False, (), ())
    assert answer.answer.startswith("I found nothing on “weather”") and "what do I owe this month" in answer.answer


def test_explain_shows_the_evidence_and_the_graph(world):
    world.receive("Please send the report by Friday.")
    question = "what's due this week, and when can I do it?"
    text = world.text("ask", question, "--explain")
    assert "Group 1, in parallel" in text and "planner.fit(), after 1 and 3" in text and "+4 due" in text
    assert "steps" not in asked(world, question)
    assert asked(world, question, "--explain")["steps"][-1]["needs"] == [1, 3]


def test_an_empty_store_and_bad_questions(world):
    assert "Nothing is stored yet" in world.text("ask", "what is due")
    assert asked(world, "what is due")["ids"] == [] and not world.home.exists()
    assert "no question" in world.text("ask", " ", status=1)
    assert "characters long" in world.text("ask", "due " * 200, status=1)


def test_mail_cannot_drive_the_terminal(world):
    world.receive("Please send the \x1b[2J report by Friday.")
    assert "\x1b" not in asked(world, "what did Dana ask for")["answer"] + world.text("ask", "mail from Dana")


PIECES = [
    *("what is due", "am I free", "mail from", "mail about", "prepare me for", "when can I do it", "snooze", "I paid"),
    *(
        "meetings",
        "Ingrid",
        "the survey",
        "and",
        ",",
        "?",
        "by",
        "since",
        "my 2pm",
        "29 February",
        "in 2999",
        "last year",
    ),
    *("0 minutes", "999 hours", '"', "*", "İ", "a@b.c", "it", "tonight", "29 March at 2:30", "remind me to"),
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=6))
def test_any_words_get_an_answer(week, pieces):
    assert ask(week, " ".join([*pieces, "?"])).answer


@pytest.mark.parametrize("question", ["what meetings do I have today", "do any meetings clash", "am I free today"])
def test_a_crowded_day_is_not_compared_pair_by_pair(world, monkeypatch, question):
    world.run("import", world.write(bench.calendar(*map(bench.event, range(300)))))
    looks, takes_time = [], plan.takes_time
    monkeypatch.setattr(plan, "takes_time", lambda event: looks.append(event) or takes_time(event))
    lines = [line for line in asked(world, question)["answer"].splitlines() if line.startswith("- ")]
    assert [line.partition("clashes with")[2].count("Talk on") for line in lines] == [3] * 7
    assert len(looks) < 300 * 30
