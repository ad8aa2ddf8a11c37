"""Writes an age file for a passphrase (https://age-encryption.org/v1).

pyrage tunes scrypt to the machine that encrypts and cannot be told a work factor, so a fast
machine would make a file that a browser refuses.
"""

import hmac
import secrets
from base64 import b64encode

from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

VERSION_LINE = b"age-encryption.org/v1"
CHUNK_SIZE = 64 * 1024


def _encode_base64(data: bytes) -> bytes:
    return b64encode(data).rstrip(b"=")


def _write_header(file_key: bytes, passphrase: str, work_factor: int) -> bytes:
    salt = secrets.token_bytes(16)
    scrypt = Scrypt(VERSION_LINE + b"/scrypt" + salt, length=32, n=2**work_factor, r=8, p=1)
    wrapped = ChaCha20Poly1305(scrypt.derive(passphrase.encode())).encrypt(
        bytes(12), file_key, None
    )
    stanza = b"-> scrypt %s %d" % (_encode_base64(salt), work_factor)
    header = b"\n".join([VERSION_LINE, stanza, _encode_base64(wrapped), b"---"])
    mac = hmac.digest(HKDF(SHA256(), 32, b"", b"header").derive(file_key), header, "sha256")
    return b"%s %s\n" % (header, _encode_base64(mac))


def encrypt_with_passphrase(data: bytes, passphrase: str, work_factor: int) -> bytes:
    file_key, nonce = secrets.token_bytes(16), secrets.token_bytes(16)
    cipher = ChaCha20Poly1305(HKDF(SHA256(), 32, nonce, b"payload").derive(file_key))
    parts = [_write_header(file_key, passphrase, work_factor), nonce]
    for index, start in enumerate(range(0, len(data) or 1, CHUNK_SIZE)):
        is_last = start + CHUNK_SIZE >= len(data)
        chunk_nonce = index.to_bytes(11) + is_last.to_bytes()
        parts.append(cipher.encrypt(chunk_nonce, data[start : start + CHUNK_SIZE], None))
    return b"".join(parts)
