"""What an agent is told about the tool."""

DESCRIPTION = (
    "Answers a question from the policy documents. Gives the answer, the conditions that are still unknown, "
    "and the documents' own words. If conditions are unknown, ask the person about them: do not assume them."
)
QUESTION = "One question, such as 'Can I get the grant?'."
SCENARIO = "Everything the person has said of their situation, in the first person."
