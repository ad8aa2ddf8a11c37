"""What locks a referral, and how one is recognised. Both hosts apply these patterns."""

MIN_PASSPHRASE_LENGTH = 12
SCRYPT_WORK_FACTOR = 18  # 256 MB to open, which a phone has; age's own default
RECIPIENT_PATTERN = "age1[a-z0-9]{58}(?![a-z0-9])"
"""In any case: a clinic's public key, anywhere in a key file, a link or a pasted line."""
KEY_LIKE_PATTERN = r"(^|[^a-z0-9])age(1|-secret-key)|^https?://|\.(txt|age|key|pub)$"
"""A mistyped key, a link or a file's name. As a passphrase, it would be lost or guessed."""
REFERRAL_START_PATTERN = r"^(\ufeff)?\s*(age-encryption\.org/|-----BEGIN AGE ENCRYPTED FILE-----)"
CASE_START_PATTERN = r"^(\ufeff)?\s*\{"
SNIFFED_BYTE_COUNT = 256
