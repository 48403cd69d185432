"""Characters of the Symbol and Wingdings fonts, which files hold as Latin letters or as private-use characters."""

_PRIVATE_USE = 0xF000

_DINGBATS = {  # Wingdings and Wingdings 2
    code: symbol
    for symbol, codes in {
        "□": (0x30, 0x6F, 0x70, 0x71, 0x72, 0xA3, 0xA8),
        "☑": (0x52, 0x53, 0x54, 0x78, 0xFD, 0xFE),
        "√": (0x50, 0xD6, 0xFC),
        "×": (0x4F, 0xFB),
        "•": (0x6C, 0x6E, 0x75, 0xA7, 0xB7, 0xD8),
    }.items()
    for code in codes
}
_SYMBOL_FONT = {
    code: symbol
    for first, symbols in {
        0x20: " !∀#∃%&∋()*+,-./0123456789:;<=>?",
        0x40: "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
        0x60: "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}~",
        0xA0: "€ϒ′≤/∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵",
        0xC0: "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√·¬∧∨⇔⇐⇑⇒⇓",
        0xE0: "◊〈®©™∑",
        0xF1: "〉∫",
    }.items()
    for code, symbol in enumerate(symbols, first)
}

SYMBOLS = {_PRIVATE_USE + code: symbol for code, symbol in _DINGBATS.items()}
"""For `str.translate`, where the font is not known: check boxes, ticks and bullets."""

_BY_FONT = {
    font: symbols | {_PRIVATE_USE + code: symbol for code, symbol in symbols.items()}
    for font, symbols in {"symbol": _SYMBOL_FONT, "wingdings": _DINGBATS, "wingdings 2": _DINGBATS}.items()
}


def as_shown(text: str, font: str) -> str:
    """The characters that a font draws for a text. `£` is `≤` in Symbol, and `□` in Wingdings 2."""
    symbols = _BY_FONT.get(font.lower())
    return text.translate(symbols) if symbols else text
