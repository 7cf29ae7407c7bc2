from pathlib import Path

import pytest
from library import BOOK, FACTS, POLICY, edit, reviewed
from mcp import Client

import onlyif
from onlyif.integrations.mcp_server import mcp_server


@pytest.mark.parametrize(
    ("served", "given"), [(POLICY, {}), ("Bins go out on Mondays.", {"document": POLICY})]
)
async def test_an_agent_compiles_a_book_in_two_steps(tmp_path, served, given):
    (tmp_path / "served.md").write_text(served, encoding="utf-8")
    async with Client(mcp_server([tmp_path / "served.md"], None, None)) as client:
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
    (tmp_path / "served.md").write_text(POLICY, encoding="utf-8")
    async with Client(mcp_server([tmp_path / "served.md"], None, None)) as client:
        said = await client.call_tool("rulebook_prompt", {"document": str(tmp_path / "secret.md")})
    assert (said.is_error, "opens no files" in said.content[0].text) == (True, True)


async def test_a_policy_that_changes_while_it_is_served_is_refused(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reviewed(cli)
    calls = {"decide_borrow": FACTS["borrow"], "ask_rules": {"question": "borrow", "facts": FACTS["borrow"]}}
    async with Client(mcp_server([Path("policy.md")], Path("book.yaml"), None)) as client:
        before = [await client.call_tool(*each) for each in calls.items()]
        edit("policy.md", "18 or over.", "18 or over. Debtors cannot.")
        after = [await client.call_tool(*each) for each in calls.items()]
    assert [each.structured_content["is_yes"] for each in before] == [True, True]
    assert [each.is_error and "Debtors cannot." in each.content[0].text for each in after] == [True, True]
