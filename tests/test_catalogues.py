import re

from dermalens.screen.gate import RETAKE
from tools.shell import CORE, ROOT

NEVER_FOR_A_PATIENT = {
    "placeholder_scale",
    "empty_correction",
    "no_outline",
    "outlines_disagree",
    "uncertain_outline",
}


def test_a_patient_has_words_for_every_refusal_and_flaw_of_a_photo():
    """TypeScript checks that each other catalogue has every key of the English one."""
    source = "".join(
        p.read_text("utf-8") for part in ("intake", "screen") for p in (CORE / part).glob("*.py")
    )
    codes = {*re.findall(r'(?:Refusal|Note)\(\s*"(\w+)"', source), *RETAKE}
    english = (ROOT / "web/src/patient/languages/en.ts").read_text("utf-8")
    [core] = re.findall(r"core: \{(.*?)\n  \}", english, re.DOTALL)
    assert set(re.findall(r"^    (\w+):", core, re.MULTILINE)) == codes - NEVER_FOR_A_PATIENT
