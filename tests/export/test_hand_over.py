import io
import json
import shutil
import subprocess
import unicodedata

import numpy as np
import pydicom
import pyrage
import pytest
from fhir.resources.R4B.bundle import Bundle
from PIL import Image, ImageCms

import dermalens
from dermalens.hosts.cli.main import main
from dermalens.hosts.native import age_scrypt

PASSPHRASE = "correct horse señal"


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@pytest.fixture(scope="module")
def case(result):
    visit = {"site": "limb", "mm_per_pixel": 0.02, "history": {"itch": True}}
    corrected = result.corrected(**visit, findings={"regression": True})
    return dermalens.Case.of(
        corrected, reference="Ñ 42", reference_system="urn:oid:1.2.3", side="left"
    )


def resources(bundle, kind):
    return [
        each["resource"] for each in bundle["entry"] if each["resource"]["resourceType"] == kind
    ]


@pytest.mark.parametrize("with_media", [False, True])
def test_a_bundle_is_valid_and_whole_and_holds_pixels_only_on_request(case, with_media):
    bundle = case.fhir(with_media=with_media)
    Bundle.model_validate(bundle)
    [report], [system] = resources(bundle, "DiagnosticReport"), resources(bundle, "CodeSystem")
    assert report["status"] == "preliminary"
    assert {each["reference"] for each in report["result"]} < {
        e["fullUrl"] for e in bundle["entry"]
    }
    observed = {o["code"]["coding"][0]["code"]: o for o in resources(bundle, "Observation")}
    assert observed.keys() <= {concept["code"] for concept in system["concept"]}
    stored = case.document["visits"][0]["photos"][0]["result"]
    assert observed["diameter"]["valueQuantity"]["value"] == stored["lesion"]["diameter_mm"]
    assert "device" not in observed["regression"]
    assert len(resources(bundle, "Media")) == with_media
    assert ("/9j/" in json.dumps(bundle)) == with_media


def test_dicom_comes_back_with_its_scale(case):
    dataset = pydicom.dcmread(io.BytesIO(case.dicom()))
    assert (dataset.Modality, dataset.PatientID, dataset.PatientName) == ("DMS", "Ñ 42", "")
    assert dermalens.analyse(case.dicom()).to_dict()["image"]["mm_per_pixel"] == 0.02


@needs("dciodvfy")
@pytest.mark.parametrize(
    ("modality", "kind"),
    [("dermoscopic", "DermoscopicPhotographyImage"), ("clinical", "VLPhotographicImage")],
)
def test_dciodvfy_finds_no_error(result, tmp_path, modality, kind):
    entries = {"modality": modality, "mm_per_pixel": 0.02, "site": "ear", "age_years": 54}
    case = dermalens.Case.of(result.corrected(**entries), side="left")
    (path := tmp_path / "a.dcm").write_bytes(case.dicom())
    lines = subprocess.run(
        ["dciodvfy", path], capture_output=True, text=True, check=False
    ).stderr.splitlines()
    assert kind in lines
    assert [line for line in lines if line.startswith("Error")] == []


def test_a_referrals_results_are_not_believed(case, tmp_path):
    forged = json.loads(json.dumps(case.document))
    forged["visits"][0]["photos"][0]["result"]["advice"]["band"] = "low"
    dermalens.Case(forged).save(path := tmp_path / "a.age", lock=PASSPHRASE)
    opened = dermalens.open_case(path, key=f"{PASSPHRASE}\n").document
    assert opened["visits"][0]["photos"][0]["result"]["advice"]["band"] == "high"


def test_a_wrong_key_or_a_damaged_referral_is_refused(case, tmp_path):
    key, other = pyrage.x25519.Identity.generate(), pyrage.x25519.Identity.generate()
    case.save(path := tmp_path / "a.age", lock=str(key.to_public()))
    whole = path.read_bytes()
    for data, secret in [
        (whole, None),
        (whole, "guess"),
        (whole, str(other)),
        (whole[:-9], str(key)),
    ]:
        with pytest.raises(dermalens.Refusal, match=r"passphrase or (the clinic's )?key"):
            dermalens.open_case(data, key=secret)


@needs("age")
def test_debians_age_and_the_command_open_a_referral(case, tmp_path):
    key = pyrage.x25519.Identity.generate()
    (key_file := tmp_path / "key.txt").write_text(f"# a comment\n{key}\n")
    case.save(path := tmp_path / "a.age", lock=str(key.to_public()))
    assert json.loads(subprocess.check_output(["age", "-d", "-i", key_file, path])) == case.document
    call = ["report", str(path), "--out", str(tmp_path), "--format", "fhir"]
    assert main(call) == 1
    assert main([*call, "--key", str(key_file)]) == 0
    Bundle.model_validate_json((tmp_path / "a.age.json").read_bytes())


@pytest.fixture(scope="module")
def two_photos(result, mole):
    clinical = dermalens.analyse(mole.rotate(180), modality="clinical", site="ear", age_years=54.5)
    return dermalens.Case.of(result, clinical, reference="AB-1")


def test_a_visits_photos_share_a_study_and_an_export_repeats_until_the_record_changes(two_photos):
    first, second = (pydicom.dcmread(io.BytesIO(two_photos.dicom(photo=i))) for i in (0, 1))
    assert first.StudyInstanceUID == second.StudyInstanceUID
    assert first.SOPInstanceUID != second.SOPInstanceUID
    assert (first.PatientAge, first.AnatomicRegionSequence[0].CodeMeaning) == ("054Y", "Ear")
    assert two_photos.dicom() == two_photos.dicom()
    edited = dermalens.Case({**two_photos.document, "side": "left"})
    assert pydicom.dcmread(io.BytesIO(edited.dicom())).SOPInstanceUID != first.SOPInstanceUID


def test_dicoms_profile_is_srgb_to_little_cms(case):
    profile = pydicom.dcmread(io.BytesIO(case.dicom())).ICCProfile
    pixels = np.random.default_rng(0).integers(30, 256, (32, 32, 3), np.uint8)
    converted = ImageCms.profileToProfile(
        Image.fromarray(pixels), io.BytesIO(profile), ImageCms.createProfile("sRGB")
    )
    assert np.abs(np.asarray(converted, int) - pixels).max() <= 1


@pytest.mark.parametrize("reference", ["A" * 65, "A\\1"])
def test_a_reference_that_dicom_cannot_hold_is_not_altered(case, reference):
    with pytest.raises(dermalens.Refusal, match="Change the reference"):
        dermalens.Case({**case.document, "reference": reference}).dicom()


def test_fhir_tells_two_photos_apart_and_names_the_references_system(case, two_photos):
    Bundle.model_validate(bundle := two_photos.fhir())
    observations = resources(bundle, "Observation")
    origins = [
        o["derivedFrom"][0] for o in observations if o["code"]["coding"][0]["code"] == "melanoma"
    ]
    assert len({each["identifier"]["value"] for each in origins}) == 2
    subject = resources(case.fhir(), "DiagnosticReport")[0]["subject"]
    assert subject["identifier"] == {"system": "urn:oid:1.2.3", "value": "Ñ 42"}


@pytest.mark.parametrize(
    "template", ["https://a.example/?mode=patient&recipient={}#x", "# public key: {}", "\ufeff{}"]
)
def test_a_public_key_is_found_in_what_people_paste(case, tmp_path, template):
    key = pyrage.x25519.Identity.generate()
    case.save(path := tmp_path / "a.age", lock=template.format(str(key.to_public()).capitalize()))
    assert json.loads(pyrage.decrypt(path.read_bytes(), [key]))["reference"] == "Ñ 42"


@pytest.mark.parametrize("size", [0, 1, 65536, 65537])
def test_pyrage_opens_a_file_of_any_length_with_the_given_work_factor(size):
    locked = age_scrypt.encrypt_with_passphrase(data := bytes(size), PASSPHRASE, 4)
    assert locked.splitlines()[1].endswith(b" 4")
    assert pyrage.passphrase.decrypt(locked, PASSPHRASE) == data


@pytest.mark.parametrize(("stored_form", "typed_form"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_passphrase_opens_however_its_accents_were_typed(case, stored_form, typed_form):
    stored, typed = (unicodedata.normalize(form, PASSPHRASE) for form in (stored_form, typed_form))
    locked = age_scrypt.encrypt_with_passphrase(json.dumps(case.document).encode(), stored, 4)
    assert dermalens.open_case(locked, key=typed).document["reference"] == "Ñ 42"


def test_an_armoured_referral_is_known_by_its_content_and_is_not_replaced_in_plain(case, tmp_path):
    key = pyrage.x25519.Identity.generate()
    armoured = pyrage.encrypt(json.dumps(case.document).encode(), [key.to_public()], armored=True)
    (path := tmp_path / "referral.age 2.txt").write_bytes(
        b"\xef\xbb\xbf\r\n" + armoured.replace(b"\n", b"\r\n")
    )
    (key_file := tmp_path / "key.txt").write_text(str(key))
    assert main(["report", str(path), "--key", str(key_file), "--out", f"{tmp_path}/"]) == 0
    with pytest.raises(ValueError, match="recipient or passphrase is needed"):
        case.save(path)
