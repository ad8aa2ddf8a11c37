import json
from importlib.resources import files

import jsonschema
import pytest
from hypothesis import settings

import dermalens
from tools.synthetic import draw_lesion

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def drawn():
    return draw_lesion(size=(600, 450), seed=4)


@pytest.fixture(scope="session")
def mole(drawn):
    return drawn[0]


@pytest.fixture(scope="session")
def result(mole):
    return dermalens.analyse(mole)


@pytest.fixture(scope="session")
def check_schema():
    schema = json.loads((files("dermalens.schema") / "result.schema.json").read_bytes())
    validator = jsonschema.Draft7Validator(schema)
    return lambda document: validator.validate(json.loads(json.dumps(document, allow_nan=False)))
