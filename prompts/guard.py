"""What an agent is told by a guard."""

BLOCKED = (
    "Blocked: {} did not run. {}\nTell the person why. Never guess or alter a fact to get a call through."
)

NO = 'The policy\'s answer to "{}" is no.'
UNSETTLED = 'The policy\'s answer to "{}" is not settled.'
SAYS = 'The policy says: "{}" ({})'
IS_SO = "This is so: {}"
IS_NOT_SO = "This is not so: {}"
ASK = "Ask the person: {} Pass their reply as `{}`."
NOT_ON_RECORD = "Not on record, and no argument can settle it: {}"
HEDGE = 'The policy says only "{}", which is no promise.'
DRAFT = "It rests on a draft ruling, which the policy's owner has not approved: {}"
NOTE = "The rulebook cautions: {}"

UNUSABLE = "The rulebook cannot be used for now. {}"
FAILED = "It could not be checked against the policy, because of an error in the application."
INVALID = "Its arguments cannot be used. {}."
TWICE = "`{}` and `{}` both give the policy's {}, and they differ."
DIFFERS = "What was given for {} differs from the records, and the policy does not allow it."

REPLACED = "Note: the call ran with what the records hold for {}, in place of what you gave."
EDITED = "Note: a reviewer changed this call to {} with {}. Do not make the original call again."
REJECTED = "A reviewer rejected the call, so {} did not run. Do not try again unless asked to. {}"
