from dataclasses import fields

from dermalens.advice.actions import DEADLINE_TEXTS, Step
from dermalens.options import Options
from dermalens.schema.advice import STEPS, Deadline
from dermalens.schema.options import OptionsDocument
from tools.schemas import generate_schemas


def test_the_committed_schemas_are_those_of_the_types():
    for path, expected in generate_schemas().items():
        assert path.read_text("utf-8") == expected, "Run: python -m tools.schemas"


def test_the_documents_name_every_option_step_and_deadline():
    assert OptionsDocument.__optional_keys__ == {field.name for field in fields(Options)}
    assert [step.value for step in Step] == STEPS
    assert Deadline.__value__.__metadata__[0].keywords["enum"] == [*DEADLINE_TEXTS]
