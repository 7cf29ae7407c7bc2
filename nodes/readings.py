"""A reading, into the state and out of it."""

from onlyif.engines.protocol import Citation, Reading
from onlyif.nodes.state import Json, Work


def stored(reading: Reading) -> Json:
    return {
        "answers": reading.answers,
        "citations": [list(each) for each in reading.citations],
        "explanation": reading.explanation,
    }


def reading_of(state: Work) -> Reading | None:
    if (kept := state["reading"]) is None:
        return None
    return Reading(kept["answers"], [Citation(*each) for each in kept["citations"]], kept["explanation"])
