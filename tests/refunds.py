"""The refund example, in a folder where a test may change it."""

import shutil
from datetime import date, timedelta
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"
POLICY, BOOK = EXAMPLES / "refund-policy.md", EXAMPLES / "refund-book.yaml"


def on_record(days_ago=5, **others):
    delivered = date.today() - timedelta(days_ago)
    return {
        "price_paid": 87.65,
        "delivered": delivered,
        "final_sale": False,
        "refunded_before": False,
    } | others


def copied(folder):
    return Path(shutil.copy(POLICY, folder)), Path(shutil.copy(BOOK, folder))


def rewrite(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
