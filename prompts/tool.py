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

RULEBOOK_PROMPT = (
    "Step 1 of compiling a policy into a rulebook. Gives the instructions, with the policy's text. Follow "
    "them yourself, and pass what you write to rulebook_from_reply."
)
RULEBOOK_FROM_REPLY = (
    "Step 2 of compiling a policy into a rulebook. Checks what you wrote against the policy, and gives the "
    "finished book or the mistakes to correct. Nothing is saved, and this server's answers do not change."
)
DOCUMENT = "The policy's whole text, never a path, and the same in both steps. Default: this server's own."
REPLY = "All that you wrote in answer to rulebook_prompt."
BOOK = "YAML, for the policy's owner to save and review."
NOTES = "What the owner must still look at. Pass each on."
NO_PATHS = "That looks like a file's name, and this server opens no files. Pass the policy's text."
