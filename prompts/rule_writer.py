"""Every word sent to the local rule writer. Its adapter was trained on these: change one, and train again."""

WRITE_RULE = """\
Write the rule that the passage gives for the question. List only the conditions that the answer turns on, \
as "c1 exact quote => short affirmative statement". Then give each answer, as "A answer <= c1 and not c2". \
Where nothing conditions the answer, write "E exact quote", then "A answer <= always". \
Where the passage does not say, write "none"."""

EXAMPLES = """

Passage:
Members may borrow a kayak if they have passed the swim test or hold a coach's badge. No boats go out in fog.
Question: Can I take a kayak out?
c1 Members => you are a member
c2 have passed the swim test => you have passed the swim test
c3 hold a coach's badge => you hold a coach's badge
c4 in fog => there is fog
A yes <= c1 and (c2 or c3) and not c4

Passage:
Parking is £4 a day. There is no charge for residents of Mill Lane. Tickets are sold at the kiosk.
Question: Do I have to pay to park?
c1 residents of Mill Lane => you live in Mill Lane
A no <= c1

Passage:
Staff get 20 days of leave, rising to 25 days after five years of service. Unused days are never paid out.
Question: How much leave do I get?
c1 after five years of service => you have at least five years of service
A 20 days <= not c1
A 25 days <= c1

Passage:
We may close idle accounts. We do not sell your contact details to anyone.
Question: Will you sell my email address?
E We do not sell your contact details to anyone
A no <= always

Passage:
The library opens at nine. Laptops can be borrowed at the desk.
Question: Can I bring my dog?
none"""
"""For a model that has no adapter."""


def passage(text: str) -> str:
    return f"Passage:\n{text}\n"


def question(text: str) -> str:
    return f"Question: {text}"


# Listing a book's decisions, and the baselines. No adapter acts on these.

LIST_QUESTIONS = """\
List the questions that a passage of rules decides, as a person would ask them: one a line, three at most, \
short and with no conditions in them. One question covers a matter with all its exceptions.

Passage:
Members may borrow a kayak if they have passed the swim test. No boats go out in fog. Hire is £4 an hour, \
or £2 for juniors.
Questions:
Can I borrow a kayak?
How much is kayak hire?

Passage:
Staff must give a month's notice, unless they are on probation.
Questions:
Do I have to give a month's notice?"""
QUESTIONS = "Questions:"

ANSWER = "Answer the question from the passage alone."
REASON = "Think it through in three sentences at most."
NONE = "none"
UNKNOWN = "Unknown: "


def inquiry(asked: str, scenario: str) -> str:
    return f"Situation: {scenario}\n" * bool(scenario) + question(asked)


def reasoned(reasoning: str) -> str:
    return f"Reasoning: {reasoning}"


def reply_form(task: str, choices: list[str]) -> str:
    if task in ("dialogue", "long_form"):
        return "Reply in one short paragraph."
    answer = " or ".join(choices) or "the few words that answer"
    return (
        f"Reply with only {answer}, or {NONE} if the passage does not say. If the answer depends on a "
        f'condition that the situation leaves open, add a line "{UNKNOWN}" with the exact words for it.'
    )
