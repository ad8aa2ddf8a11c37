import html
import json

import pytest

import dermalens

PHRASES = (
    *(
        "54 years",
        "female",
        "7.5 mm",
        "12 weeks",
        "in sensation (patient's answer)",
        "bleeding or oozing",
    ),
    *("Regression", "Blue-white veil", "globular (clinician)", "Mole A", "2030-01-02", "Awaited"),
    *("Biopsy or excision", "Excise", "Seen with a chaperone", "A warning of the photo."),
)


@pytest.fixture(scope="module")
def case(result):
    corrected = result.corrected(
        age_years=54,
        sex="female",
        diameter_mm=7.5,
        duration_weeks=12,
        history={"itch": True},
        findings={"regression": True, "blue_white_veil": False},
        pattern="globular",
    )
    case = dermalens.Case.of(corrected)
    histology = {"requested_date": "", "reported_date": "", "diagnosis": None, "report": ""}
    case.document.update(name="Mole A", recall_date="2030-01-02", histology=histology)
    [visit] = case.document["visits"]
    visit.update(plan="Excise", notes="Seen with a chaperone", outcome="biopsy")
    visit.update(unsure=["bleeding"], given_by={"itch": "patient"})
    visit["photos"][0]["result"]["warnings"] = [{"code": "a", "message": "A warning of the photo."}]
    return case


@pytest.mark.parametrize("phrase", PHRASES)
def test_print_text_and_fhir_all_state_every_entry(case, phrase):
    assert phrase in html.unescape(case.report())
    assert phrase in case.summary()
    assert phrase in case.fhir()["entry"][0]["resource"]["conclusion"]


def test_fhir_has_observations_of_age_sex_and_the_measured_diameter(case):
    observations = {
        resource["code"]["coding"][0]["code"]: resource
        for entry in case.fhir()["entry"]
        if (resource := entry["resource"])["resourceType"] == "Observation"
    }
    assert observations["age"]["valueQuantity"]["value"] == 54
    assert observations["measured_diameter"]["valueQuantity"]["value"] == 7.5
    assert "female" in json.dumps(observations["sex"])
