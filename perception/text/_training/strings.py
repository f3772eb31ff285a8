"""Random strings of the kinds that figures hold: `{a|b}` is a stacked fraction, `^` raises and `_` lowers.

`¦` is drawn as a bar.
"""

from __future__ import annotations

import re
import string
from random import Random

from reasoner.perception.text._reading import OTHER
from reasoner.perception.text._training.fonts import FOREIGN

_SIGNS = FOREIGN.replace("|", "")
_UNITS = "k k k K K M M M B B G T m m s s h g x bn ms cm km kg mm Hz V W °C °F"
_WORDS = "Abacus Figure Time Value Graph point line axis is of the and min max sin cos log units cm Total Option"


def random_markup(random: Random) -> str:
    makers = (_tick, _decimal, _amount, _letter, _point, _formula, _fraction, _power, _word, _whole, _foreign)
    return random.choices(makers, (18, 11, 12, 18, 13, 6, 5, 2, 4, 7, 4))[0](random)


def truth_of(markup: str) -> str:
    plain = re.sub(r"[{}_ ]", "", markup).replace("|", "/")
    return "".join(OTHER if symbol in _SIGNS + "¦" else symbol for symbol in plain)


def _whole(random: Random) -> str:
    return str(random.randrange(10 ** random.choice((1, 2, 3, 3, 3, 3, 4, 5, 7))))


def _signed(random: Random, text: str) -> str:
    return random.choices(("", "-", "+"), (58, 41, 1))[0] + text


def _size(random: Random) -> str:
    kind = random.random()
    if kind < 0.55:
        return str(random.randrange(11))
    if kind < 0.73:
        return str(random.randrange(10, 100))
    if kind < 0.85:
        number = random.choice((1, random.randrange(1, 10), random.randrange(1, 100))) * 10 ** random.choice(
            (1, 1, 2, 2, 3)
        )
        return f"{number * random.choice((1, 1, 1000)):,}" if random.random() < 0.15 else str(number)
    if kind < 0.89:
        return str(random.randrange(100, 1000))
    decimal = random.randrange(random.choice((10, 40, 200))) * random.choice((0.1, 0.25, 0.5, 0.01))
    return f"{decimal:.{random.choice((1, 1, 2))}f}"


def _tick(random: Random) -> str:
    return _signed(random, _size(random))


def _decimal(random: Random) -> str:
    places = random.choice((1, 1, 1, 1, 2, 2, 2, 3, 3, 4))
    count = random.randrange(random.choice((10, 10, 40, 200, 2000))) * random.choice((1, 1, 2, 5, 25))
    text = f"{count / 10**places:.{places}f}"
    forms = text, text.replace(".", ","), text.removeprefix("0"), str(count), f"{100 * count:,}".replace(",", " ")
    return _signed(random, random.choices(forms, (76, 7, 3, 12, 2))[0])


def _amount(random: Random) -> str:
    """A number with a currency sign, a unit, a per cent sign or π."""
    size = random.choice((_size(random), _size(random), _decimal(random).lstrip("+-")))
    money, gap = random.choice("$$$$€€££¥"), random.choice(("", "", " "))
    forms = {
        f"{money}{size}": 26,
        f"{money}-{size}": 2,
        f"{money}{size}{random.choice('kKMB')}": 5,
        f"{size}{gap}{money}": 5,
        f"{size}{gap}%": 16,
        f"{size}°": 4,
        f"{size}{gap}{random.choice(_UNITS.split())}": 24,
        f"{random.choice(('', '', random.randrange(2, 13), random.randrange(2, 7), random.randrange(1, 20) / 4))}π": 15,
        f"{random.randrange(24)}:{random.randrange(12) * 5:02}": 2,
        f"({size})": 1,
    }
    text = random.choices(list(forms), list(forms.values()))[0]
    return _signed(random, text) if random.random() < 0.5 and "-" not in text else text


def _foreign(random: Random) -> str:
    sign, size = random.choice(_SIGNS), _size(random)
    return random.choice((sign, sign + size, sign + size, size + sign, f"{random.choice('xyt')} {sign} {size}"))


def _letter(random: Random) -> str:
    letters = random.choices(
        (string.ascii_uppercase, "ABCDEFIJMOPQ", string.ascii_lowercase, "xyfg??"), (50, 22, 18, 10)
    )
    endings = ("", "'", "''", ".", ")", ":", f"_{random.randrange(5)}")
    return random.choice(letters[0]) + random.choices(endings, (76, 8, 1, 8, 2, 1, 4))[0]


def _coordinate(random: Random) -> str:
    kind = random.random()
    if kind < 0.15:
        return random.choice("0000?")
    if kind < 0.83:
        return _signed(random, _size(random))
    if kind < 0.88:
        return _fraction(random)
    name = random.choice("aaabbckhmnpqrstxy?")
    return random.choice((name, name, f"-{name}", f"{random.randrange(2, 10)}{name}", f"{name}{_term(random)}"))


def _term(random: Random) -> str:
    gap = random.choice(("", " "))
    return f"{gap}{random.choice('+-')}{gap}{random.randrange(1, 13)}"


def _point(random: Random) -> str:
    name = (
        random.choice(string.ascii_uppercase) + random.choice(("", "", " ", "'", " = "))
        if random.random() < 0.15
        else ""
    )
    first, second = ("?", "?") if random.random() < 0.03 else (_coordinate(random), _coordinate(random))
    whole = f"{name}({first},{random.choice(('', ' ', ' '))}{second})"
    return random.choices((whole, f"({first},", f"{second})"), (90, 5, 5))[0]


def _formula(random: Random) -> str:
    name = random.choice("fffgghpkqFPCV") + random.choices(("", "'", "''", "^-1"), (62, 25, 8, 5))[0]
    function = f"{name}({random.choice('xxxxt')})"
    changed = random.choice((f"-{function}", f"¦{function}¦", function + _term(random), f"{name}(x{_term(random)})"))
    side = random.choice(("x", "y", "y", function))
    term = random.choice(("", "", "-", str(random.randrange(2, 10)))) + random.choice(("x", "x", "x^2", "x^3"))
    root = f"{random.choice(('', '-', '2'))}√{random.randrange(2, 20)}"
    line = f"{term} {random.choice('+-')} {random.choice(('', '', random.randrange(2, 10)))}y = {_tick(random)}"
    equations = f"{side} = {_tick(random)}", f"{side} = {term}{random.choice(('', _term(random)))}", line
    return random.choice((name, function, f"y = {function}", f"y = {function}", f"y = {changed}", root, *equations))


def _fraction(random: Random) -> str:
    top = random.choice(
        (str(random.randrange(1, 10)),) * 2 + (str(random.randrange(10, 30)), "π", f"{random.randrange(2, 10)}π")
    )
    bottom = random.choice((2, 2, 3, 4, random.randrange(2, 17)))
    return _signed(random, f"{{{top}|{bottom}}}" if random.random() < 0.6 else f"{top}/{bottom}")


def _power(random: Random) -> str:
    exponent = random.choice(("", "", "-")) + str(random.randrange(10))
    factor = _signed(
        random, random.choice((str(random.randrange(1, 10)),) * 3 + (f"{random.randrange(10, 100) / 10}",))
    )
    plain = f"{factor}e{exponent}", f"{factor}{random.choice('eE')}{int(exponent):+03}"
    return random.choice((f"{factor}*10^{exponent}",) * 3 + (f"10^{exponent}",) * 2 + (f"1e{exponent}", *plain))


def _word(random: Random) -> str:
    if random.random() < 0.3:
        return random.choice(_WORDS.split())
    if random.random() < 0.2:
        return f"{random.choice('ABCDEFGH')}{random.choice('.):')} {_whole(random)}"
    letters = random.choice((string.ascii_lowercase, string.ascii_lowercase, string.ascii_uppercase))
    return random.choice(string.ascii_letters) + "".join(random.choices(letters, k=random.randrange(1, 6)))
