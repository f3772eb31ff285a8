"""What books write with functions' names: `(f ∘ g)(x)`, `(f + g)(2)`, `fg(x)` and `f^-1(x)`."""

import re

from reasoner._runtime import FactError, quoted

INVERSE = ".inverse"
_CLOSED = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"


def as_calls(text: str, functions: str) -> str:
    """Return plain notation with only calls of the `functions`, which are single letters.

    Side by side in brackets they are a product, and with no brackets a composition, as British books have it.

    >>> [as_calls(text, "fg") for text in ("(f∘g)(2)", "(f/g)(x)", "(fg)(1)", "fg(1)", "f^(-1)(x)")]
    ['(f(g(2)))', '(f(x)/g(x))', '(f(1)*g(1))', '(f(g(1)))', 'f.inverse(x)']
    """
    one = rf"[{functions}]" if functions else "(?!)"
    start = r"(?<![A-Za-z\\.])"
    if not ("∘" in text or re.search(rf"{start}{one}", text)):
        return text
    text = re.sub(rf"{start}({one})\s*\^\s*(?:\(\s*-\s*1\s*\)|-1(?![\d.]))", rf"\1{INVERSE}", text)
    name = rf"(?:{one}|[A-Za-z](?=\s*∘)|(?<=∘)[A-Za-z]|(?<=∘ )[A-Za-z])(?:{re.escape(INVERSE)})?"

    def composed(found: re.Match[str]) -> str:
        inner = found[2] or "(x)"
        for called in reversed(
            re.findall(r"[A-Za-z](?:\.inverse)?", re.sub(r"(?<=[a-z])\s*o\s*(?=[a-z])", "", found[1]))
        ):
            inner = f"({called}{inner})"
        return inner

    def combined(found: re.Match[str]) -> str:
        formula = re.sub(rf"(?<={one})\s*(?={one})", "*", re.sub(rf"\(({one})\)", r"\1", found[1]))
        return re.sub(one, lambda called: called[0] + found[2], formula)

    chain = rf"{name}(?:\s*[∘o]\s*{name})+"
    text = re.sub(rf"(?<![\w.])\(\s*({chain})\s*\)\s*({_CLOSED})?", composed, text)
    text = re.sub(rf"{start}({chain})(?![A-Za-z])\s*({_CLOSED})?", composed, text)
    text = re.sub(rf"{start}({name}(?:\s?{name})+)({_CLOSED})", composed, text)
    operand = rf"\s*(?:\d*{one}|\({one}\))\s*"
    pair = rf"{operand}[-+*/÷]?{operand}"
    text = re.sub(rf"(?<![\w.])(\({pair}\)|\(\({pair}\)\))\s*({_CLOSED})", combined, text)
    if raised := re.search(rf"{start}{one}\s*\^\s*(?:\d+|\([^()]*\))\s*\(", text):
        raise FactError(f"{quoted(raised[0][:-1])} could be a power or a repeated function", "ambiguous")
    return text
