"""A file's hash reaches the units that a graph reads, so that a book can tell an unchanged file."""

import hashlib
import json

import pytest
from made_files import paragraph, word_file

import onlyif
from onlyif.loading import units_in

RULE = "You can join if you are 18."


@pytest.mark.parametrize(
    ("name", "data"), [("a.md", RULE.encode()), ("a.docx", word_file(paragraph(RULE)))], ids=["text", "word"]
)
def test_each_files_first_unit_has_its_hash(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    documents = json.loads(json.dumps(onlyif.load_documents(["Typed text.", tmp_path / name])))
    assert [unit.file_hash for unit in units_in(documents)[0]] == [None, hashlib.sha256(data).hexdigest()]


def test_text_that_was_edited_after_loading_is_no_longer_that_file(grant):
    (document,) = onlyif.load_documents(grant)
    document["text"] += "\n\nStudents cannot apply."
    assert units_in([document])[0][0].file_hash is None
