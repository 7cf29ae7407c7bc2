"""The instructions to a chat model that a caller may replace, by name."""

from onlyif.prompts import conditions, evidence

DEFAULTS = {
    "identify_prompt": conditions.IDENTIFY,
    "link_facts_prompt": conditions.LINK_FACTS,
    "verify_prompt": conditions.VERIFY,
    "conclude_prompt": conditions.CONCLUDE,
    "generate_prompt": conditions.GENERATE,
    "e_step_prompt": evidence.E_STEP,
    "g_step_prompt": evidence.G_STEP,
}
