"""For scenes with few phrases: take the known ones out of a question, and refuse it if anything else matters."""

from __future__ import annotations

import re
from collections.abc import Collection

from reasoner.adapters.english.question import Question, blanked

# Words that never change what is asked. Negations, numbers and comparisons must never be listed here.
HARMLESS = frozenset(
    """a an the this that these those it its is are was be does do did has have of in on at to for from by with and
    there here you your we me us i please can could would what which find give tell state compute calculate determine
    work out read report identify look using use based according given shown show shows showing displayed displays
    depicts depicted contains pictured drawn see seen image picture figure diagram visual photo illustration above
    below following answer question s""".split()  # noqa: SIM905
)


class Phrases:
    """The words of a question that no rule has taken yet."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.left = question.text

    def take(self, pattern: str) -> list[re.Match[str]]:
        """Every match, in any letter case; a space in the pattern stands for any gap. The words are used up."""
        gapped = re.sub(r"(\[[^\]]*\])| ", lambda part: part[1] or r"(?:\s+)", pattern)
        matches = list(re.finditer(rf"(?<!\w)(?:{gapped})(?!\w)", self.left, re.IGNORECASE))
        for match in matches:
            self.left = blanked(self.left, match.span())
        return matches

    def finish(self, also_harmless: Collection[str] = ()) -> None:
        """Raise an error that quotes the first words left over."""
        tokens = re.finditer(r"\w+|[^\w\s.,;:?!'’\"“”()-]|-(?=\d)", self.left)
        unread = [token for token in tokens if (word := token[0].lower()) not in HARMLESS and word not in also_harmless]
        if unread:
            start, end = unread[0].span()
            for token in unread[1:]:
                if self.question.text[end : token.start()].strip():
                    break
                end = token.end()
            raise self.question.error("cannot understand", (start, end))
