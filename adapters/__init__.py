"""The outside world to facts and back: questions, files, pictures and the command line."""

from typing import TYPE_CHECKING

from reasoner._runtime.lazy import on_first_use

if TYPE_CHECKING:
    from reasoner.adapters.concepts import Concepts
    from reasoner.adapters.conformance import check_scene
    from reasoner.adapters.english.phrases import Phrases
    from reasoner.adapters.english.question import Question
    from reasoner.adapters.files import load_facts, save_facts
    from reasoner.adapters.overlays import overlay
    from reasoner.adapters.scenes import Example, Scene

__all__ = ["Concepts", "Example", "Phrases", "Question", "Scene", "check_scene", "load_facts", "overlay", "save_facts"]

_HOMES = {
    "Concepts": "concepts",
    "Example": "scenes",
    "Phrases": "english.phrases",
    "Question": "english.question",
    "Scene": "scenes",
    "check_scene": "conformance",
    "load_facts": "files",
    "overlay": "overlays",
    "save_facts": "files",
}

__getattr__ = on_first_use(__name__, _HOMES)
