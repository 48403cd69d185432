"""The unified social credit code (GB 32100)."""

_ALPHABET = "0123456789ABCDEFGHJKLMNPQRTUWXY"


def is_credit_code(code: str) -> bool:
    """Whether these are 18 characters of the standard's alphabet, the last of which checks the rest."""
    if len(code) != 18 or not set(code) <= set(_ALPHABET):
        return False
    weighted = sum(_ALPHABET.index(character) * 3**place for place, character in enumerate(code[:17]))
    return _ALPHABET[-weighted % 31] == code[17]
