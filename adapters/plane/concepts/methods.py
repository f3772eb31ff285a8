"""Talk of how to work an exercise, and of what kind it is. None of it changes the answer."""

from __future__ import annotations

from reasoner.adapters.english.lexicon import Lexicon

LEXICON = _L = Lexicon()

_NAMES = (
    "ac|addition|additive|subtraction|multiplication|multiplicative|division|distributive|commutative|associative"
    "|equality|inequality|product|quotient|power|exponent|exponential|negative|zero|inverse|identity|sum|difference"
    "|perfect|square|cube|binomial|trinomial|conjugate|special|foil|vertical|box|grid|area|cross|linear|combination"
    "|elimination|substitution|gaussian|gauss|jordan|matrix|cramer|s|grouping|factoring|factor|root|radical|index"
    "|quadratic|two|absolute|value|trial|error|test|point|sign|algebraic|of|to|and|for|general|either|any|following"
    "|several|graphical|appropriate|suitable"
)
_KINDS = "(method|property|pattern|rule|law|identity|technique|strategy|approach|procedure)"
_OF = "[(of|for) (equality|inequality|exponent|indices|power|radical|surd|logarithm|your choice|choice)]"
_BY = "(by|using|use|with|apply~|by (using|applying|means of)|via)"
_L.link(
    "",
    f"{_BY} [({_NAMES})+] {_KINDS} {_OF}"
    f" | {_BY} [method of] (addition|grouping|foil|gaussian elimination|gauss jordan elimination|inspection"
    "|trial and error|cross multiplication|cross multiplying|linear combination|extracting [square] root"
    "|taking square root|splitting middle term|graphing|factoring|substitution|elimination|clearing (fraction|decimal)"
    "|(difference of [two] square|(sum|difference) [(and|or) difference] of [two] cube)|sign (chart|table|diagram)"
    "|number line|[intersect (function|feature) on] graphing (device|calculator|utility))"
    " [(and|or) (factoring|grouping|elimination|substitution|addition)] [method] [(where|when|if|as)"
    " (necessary|needed)]"
    f" | {_BY} (lcd|least common denominator|[product of] conjugate|substitute variable)"
    " | by drawing [horizontal|straight] line | by writing it as division | if (possible|you can)"
    " | [to] check~ [all|each|your] (solution|answer) [(to eliminate|for) extraneous (solution|root)]"
    " | (check~ for|eliminate~|discard~|reject~|watch [out] for) [any] extraneous (solution|root)"
    " | (enter|list|give) [all] (solution|value|answer|them) [','] separated by comma | separated by comma"
    " | with (fraction|fractional|decimal) coefficient | requiring simplification"
    " | with (variable|constant) [and (variable|constant)] on both side | involving (absolute value|radical|fraction)"
    " | for (unknown [variable]|variable|(indicated|specified|given) variable)"
    " | (as|where) indicated | at (given|indicated|specified) (input|value) | in (each|every) case"
    " | if [it|polynomial|trinomial|expression] can not be factored [','] (answer|write|state|say) [it is] prime"
    " | if (solution are not real|there is no [real] solution|there are no [real] solution) [','] (state"
    "|write|say) (so|no [real] solution)"
    " | (without|do not use) [using] (long division|calculator)"
    " | (assume~|assuming) [that] (no denominator (is|equal~) (zero|0)|[all] denominator are (not zero"
    "|nonzero|non zero)"
    "|[all] variable (are|represent~) (nonzero|non zero) [real number])"
    " | [and] (state~|note~|list~|identify~|include~|give~) any (restriction|excluded value) [on variable]",
)
_L.proviso(
    "addition",
    "cannot tell what to do with",
    lambda context: not context.mentions("solve", "system", "method", "property", "properties"),
)
