import pytest
from library import BOOK, FACTS, POLICY
from mcp import Client

import onlyif
from onlyif.integrations.mcp_server import mcp_server


@pytest.mark.parametrize(
    ("served", "given"), [(POLICY, {}), ("Bins go out on Mondays.", {"document": POLICY})]
)
async def test_an_agent_compiles_a_book_in_two_steps(tmp_path, served, given):
    async with Client(mcp_server([{"text": served}], None, None)) as client:
        request = await client.call_tool("rulebook_prompt", given)
        wrong, right = [
            await client.call_tool("rulebook_from_reply", given | {"reply": f"Here:\n```yaml\n{each}```"})
            for each in (BOOK.replace("£2 for", "£9 for"), BOOK)
        ]
    assert "£2 for" in request.content[0].text
    assert (wrong.is_error, "£9 for" in wrong.content[0].text) == (True, True)
    assert any("draft ruling" in each for each in right.structured_content["notes"])
    policy, rule = tmp_path / "policy.md", tmp_path / "book.yaml"
    policy.write_text(POLICY, encoding="utf-8")
    rule.write_text(right.structured_content["book"], encoding="utf-8")
    assert onlyif.Rulebook(policy, rule=rule).decide("borrow", FACTS["borrow"]).is_yes


async def test_a_path_is_never_opened(tmp_path):
    (tmp_path / "secret.md").write_text("The fee is £999.", encoding="utf-8")
    async with Client(mcp_server([{"text": POLICY}], None, None)) as client:
        said = await client.call_tool("rulebook_prompt", {"document": str(tmp_path / "secret.md")})
    assert (said.is_error, "opens no files" in said.content[0].text) == (True, True)
