import json
import math
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from loopback import completion, failure, normal_reply
from scripted import PERMIT

from onlyif import Answer, Result
from onlyif.cli.main import main
from onlyif.evaluation import metrics
from onlyif.evaluation.comparison import bootstrap
from onlyif.evaluation.datasets import load_items

MILL = "The mill was built in 1820."
RULE = [
    "<h1>Permits</h1>",
    "<p>You can get a permit if both apply:</p>",
    "<li>you own a car</li>",
    "<li>you are over 60</li>",
]
PAGE = {"url": "u", "title": "Parking", "contents": [*RULE, "<h1>Fines</h1>", "<p>Fines are doubled.</p>"]}
ASKED = {"question": "Can I get a permit?", "scenario": "I own a car."}
CONDITIONAL = {"id": "1", "url": "u", "answers": [["yes", [RULE[3]]]], "evidences": RULE[1:], **ASKED}
TURN = {"follow_up_question": "Do you live in the zone?", "follow_up_answer": "No"}
CASE = {"document": PERMIT, "question": ASKED["question"], "answers": ["yes"], "missing": ["zone", "20,000"]}


def passages(question, answer):
    return [{"question": question, "answers": [answer], "ctxs": [{"title": "Mill", "text": MILL}]}]


@pytest.fixture(autouse=True)
def _in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("documents.json").write_text(json.dumps([PAGE]))


def evaluate(dataset, content, *options):
    Path("data.json").write_text(content if isinstance(content, str) else json.dumps(content))
    outcome = CliRunner().invoke(main, ["eval", dataset, "data.json", *options], catch_exceptions=False)
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in outcome.stdout.splitlines()]
    return outcome, {name: cells for name, *cells in rows}


@pytest.mark.parametrize(
    ("dataset", "content", "metric"),
    [
        ("conditionalqa", [CONDITIONAL], "f1_with_conditions"),
        (
            "sharc",
            [{"snippet": PERMIT, "history": [TURN], "answer": "No", **ASKED}, {"answer": "Irrelevant"}],
            "accuracy",
        ),
        ("sharc", [{"snippet": PERMIT, "history": [], "answer": "Do you live there?", **ASKED}], "accuracy"),
        (
            "hotpotqa",
            [
                {
                    "_id": "1",
                    "question": "When was the mill built?",
                    "answer": "1820",
                    "supporting_facts": [["Mill", 0]],
                    "context": [["Mill", [MILL]]],
                }
            ],
            "supporting_f1",
        ),
        (
            "drop",
            {
                "p": {
                    "passage": MILL,
                    "qa_pairs": [
                        {
                            "query_id": "1",
                            "question": "When was the mill built?",
                            "answer": {"date": {"year": "1820"}},
                        }
                    ],
                }
            },
            "em",
        ),
        ("logiqa", f"\nb\n{MILL}\nWhen was the mill built?\nA.1750\nB.1820\nC.1901\nD.1999\n", "accuracy"),
        ("nq", passages("when was the mill built", "1820"), "em"),
        ("triviaqa", passages("When was the mill built?", "1820"), "em"),
        ("fever", passages("The mill was built in 1999.", "REFUTES"), "accuracy"),
        ("cases", [CASE], "passed"),
    ],
)
def test_reads_and_scores_each_format(dataset, content, metric):
    _, table = evaluate(dataset, content)
    assert (table["1 items"], table[metric], table["crashes"]) == (["auto"], ["100.0"], ["0"])


@pytest.mark.parametrize("dataset", ["wow", "eli5"])
def test_scores_free_text_by_overlap(dataset):
    scores = [
        evaluate(dataset, passages("When was the mill built?", gold))[1]["f1"] for gold in (MILL, "No idea.")
    ]
    assert scores == [["100.0"], ["0.0"]]


def test_only_the_oracle_lets_labels_shape_the_input():
    Path("data.json").write_text(json.dumps([CONDITIONAL]))
    real, oracle = (load_items("conditionalqa", Path("data.json"), oracle=each)[0] for each in (False, True))
    assert ("Fines" in real.documents.page_content, "Fines" in oracle.documents.page_content) == (True, False)
    assert real.request == ASKED


def test_compares_methods_with_a_table_and_a_plot():
    _, table = evaluate(
        "cases", [CASE | {"facts": {"c1": True}, "missing": ["20,000"]}], "--method", "auto,or_only"
    )
    assert table["wrong_yes"] == ["0.0", "100.0"]
    assert table["against auto, paired"][1].startswith("-100.0")
    assert "or_only" in ElementTree.parse("onlyif-eval/cases-data-real.svg").getroot().itertext()


def test_a_threshold_fails_the_run():
    codes = [
        evaluate("cases", [CASE, CASE | {"answers": ["no"]}], "--threshold", bar)[0].exit_code
        for bar in ("50", "51")
    ]
    assert codes == [0, 3]


def test_a_crash_scores_zero_and_a_second_run_does_only_what_is_left(server):
    def breaks_on_owls(request):
        return (
            failure(400, "no")
            if "owls" in request["messages"][-1]["content"]
            else completion(normal_reply(request))
        )

    content, server.respond = (
        [CASE | {"scenario": f"I keep {pets}."} for pets in ("bees", "owls")],
        breaks_on_owls,
    )
    _, table = evaluate("cases", content, "--model", "openai:m")
    assert (table["passed"], table["crashes"]) == (["50.0"], ["1"])
    with Path("onlyif-eval/cases-data-real-auto.jsonl").open("a") as file:
        file.write('\n{"format": 1, "id": "2", "ke')
    server.respond, server.requests[:] = lambda request: completion(normal_reply(request)), []
    assert evaluate("cases", content, "--model", "openai:m")[1]["passed"] == ["100.0"]
    assert "bees" not in str(server.requests)


@pytest.mark.parametrize(
    ("dataset", "content", "message"),
    [
        ("sharc", [{"a": 1}], "sharc format"),
        ("cases", "{", "line 1"),
        ("cases", [{"answers": []}], "case 1"),
        ("squad", [], "Unknown dataset"),
    ],
)
def test_a_wrong_file_is_explained(dataset, content, message):
    outcome, _ = evaluate(dataset, content)
    assert (outcome.exit_code, message in outcome.stderr) == (2, True)


def test_conditionalqa_pairs_answers_weighs_conditions_and_penalises_extras():
    scores = metrics.conditionalqa([("x", []), ("b c", ["p", "q"]), ("The D", [])], [("d", []), ("b", ["p"])])
    penalty = math.exp(1 - 3 / 2)
    assert scores["em"] == pytest.approx(penalty / 2)
    assert scores["f1_with_conditions"] == pytest.approx(penalty * (1 + 2 / 3 * 2 / 3) / 2)


def test_hotpotqa_gives_no_part_marks_for_yes_or_no():
    assert (metrics.hotpotqa("yes sir", "yes")["f1"], metrics.hotpotqa("red hen", "hen")["f1"]) == (0, 2 / 3)


@pytest.mark.parametrize(
    ("predicted", "gold", "f1"),
    [(["12.0"], ["12"], 1), (["5 yards"], ["6 yards"], 0), (["Ann"], ["Ann", "Bo"], 0.5)],
)
def test_drop_minds_numbers_and_spans(predicted, gold, f1):
    assert metrics.drop(predicted, [gold])["f1"] == f1


def test_the_bootstrap_interval_matches_the_normal_one():
    assert bootstrap([0, 1] * 200) == pytest.approx((50, 45.1, 54.9), abs=0.5)


def test_a_figure_that_an_amount_lacks_is_no_condition_of_the_page(tmp_path):
    (tmp_path / "documents.json").write_text(json.dumps([PAGE]), encoding="utf-8")
    (tmp_path / "dev.json").write_text(
        json.dumps([CONDITIONAL | {"answers": [["5%", []]]}]), encoding="utf-8"
    )
    (item,) = load_items("conditionalqa", tmp_path / "dev.json")

    scores = item.score(Result(status="conditional", answers=[Answer(text="5%", missing=["salary"])]))

    assert scores["f1_with_conditions"] == 1
