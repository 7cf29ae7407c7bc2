"""What an agent is told about the tool."""

DESCRIPTION = (
    "Answers a question from the policy documents. Gives the answer, the conditions that are still unknown, "
    "and the documents' own words. If conditions are unknown, ask the person about them: do not assume them."
)
QUESTION = "One question, such as 'Can I get the grant?'."
SCENARIO = "Everything the person has said of their situation, in the first person."
FACTS = (
    "Their replies so far. Key each by the very question that this tool said was unknown, with true or "
    "false; or by the name of a fact that it offered, with their figure, date or choice."
)
TODAY = "For ages and deadlines. Leave it out for the server's date."
DECIDES = "It decides these questions, which are best passed in these words:"

TYPED_FACTS = (
    "What the person has said, by the names here. Leave out what they have not said, and give null for "
    "what they do not know. Never guess."
)
TAKES = "{question} takes: {names}."
ONE_DECISION = (
    'Decides "{question}" by the reviewed rulebook, with the policy\'s own words. Pass only facts that the '
    "person has stated. If it says that some are unknown, ask the person and call again: never guess."
)
IS_IT_SO = "True if this is so of the person: {}"
IN_UNIT = "In {}."
OR_A_DATE = "Or the date that it counts from, as YYYY-MM-DD."
A_DATE = "As YYYY-MM-DD."
