"""Files of older versions, brought up to date as parsed JSON. Nothing else knows their names."""

from collections.abc import Iterator
from typing import Any

# Version 1 named tabs and views by their captions, in any letter case.
CAPTIONS_1 = {
    "tab": ("Neuron", "Table", "Errors", "Backprop", "Landscape", "Seeds", "Compare"),
    "gradients": ("Now", "History", "Why"),
}


def migrate(parsed: dict[str, Any]) -> None:
    """Whatever is malformed is left as it is, for the schema to name."""
    if str(parsed.get("version")).removesuffix(".0") == "1":
        _from_version_1(parsed)


def _from_version_1(parsed: dict[str, Any]) -> None:
    first = parsed.get("exercise")
    for page in [first, *_objects(first, "more_pages")] if isinstance(first, dict) else []:
        # Its pages could not say that other data was asked for, but "Show me" would choose it.
        if any(action.get("recipe") for action in _objects(page, "show_me")):
            page["own_data"] = True
        for action in [*_objects(page, "view"), *_objects(page, "show_me")]:
            for key, captions in CAPTIONS_1.items():
                spelt = "".join(filter(str.isalnum, str(action.get(key)))).capitalize()
                if spelt in captions:
                    action[key] = spelt.lower()
    parsed["version"] = 2


def _objects(section: Any, key: str) -> Iterator[dict[str, Any]]:
    listed = section.get(key) if isinstance(section, dict) else None
    return (
        (each for each in listed if isinstance(each, dict))
        if isinstance(listed, list)
        else iter(())
    )
