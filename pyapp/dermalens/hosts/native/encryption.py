"""Referrals: case files in the age format (https://age-encryption.org/v1)."""

import codecs
import re
import unicodedata

import pyrage

from dermalens.hosts.native.age_scrypt import encrypt_with_passphrase
from dermalens.schema import locks
from dermalens.types import Refusal

IDENTITY_PATTERN = r"AGE-SECRET-KEY-1[A-Z0-9]+"


def _has_start(pattern: str, data: bytes) -> bool:
    return re.search(pattern, data[: locks.SNIFFED_BYTE_COUNT].decode(errors="replace")) is not None


def is_referral(data: bytes) -> bool:
    return _has_start(locks.REFERRAL_START_PATTERN, data)


def is_case_or_referral(data: bytes) -> bool:
    return is_referral(data) or _has_start(locks.CASE_START_PATTERN, data)


def is_key_like(text: str) -> bool:
    return re.search(locks.KEY_LIKE_PATTERN, text.strip(), re.IGNORECASE) is not None


def encrypt_for_recipient(data: bytes, recipient: str) -> bytes:
    """`recipient` is any text that holds one public key, such as the clinic's link."""
    keys = set(re.findall(locks.RECIPIENT_PATTERN, recipient.lower()))
    if len(keys) != 1:
        raise ValueError(f"recipient must hold one 62-character age1 public key; got {len(keys)}")
    try:
        return bytes(pyrage.encrypt(data, [pyrage.x25519.Recipient.from_str(keys.pop())]))
    except pyrage.RecipientError as error:
        raise ValueError("recipient must be a public key; its checksum is wrong") from error


def encrypt_for_passphrase(data: bytes, passphrase: str) -> bytes:
    passphrase = unicodedata.normalize("NFC", passphrase.strip())
    if is_key_like(passphrase):
        raise ValueError("passphrase must not be a key, a link or a file's name")
    if len(passphrase) < locks.MIN_PASSPHRASE_LENGTH:
        raise ValueError(
            f"passphrase must have {locks.MIN_PASSPHRASE_LENGTH} characters or more; "
            f"got {len(passphrase)}"
        )
    return encrypt_with_passphrase(data, passphrase, locks.SCRYPT_WORK_FACTOR)


def decrypt(data: bytes, key: str | None) -> bytes:
    """`key` is the text of a key file, or a passphrase, whose accents may be composed or not."""
    if not key:
        raise Refusal("locked", "This referral is locked. Give its passphrase or the clinic's key.")
    data, typed = data.removeprefix(codecs.BOM_UTF8).lstrip(), key.strip()
    identities = re.findall(IDENTITY_PATTERN, typed.upper())
    forms = (unicodedata.normalize("NFC", typed), typed, unicodedata.normalize("NFD", typed))
    for secret in identities or dict.fromkeys(forms):
        try:
            if identities:
                return bytes(pyrage.decrypt(data, [pyrage.x25519.Identity.from_str(secret)]))
            return bytes(pyrage.passphrase.decrypt(data, secret))
        except pyrage.DecryptError, pyrage.IdentityError, OSError:
            continue
    message = "This passphrase or key does not open the referral, or the file is damaged."
    raise Refusal("locked", message)
