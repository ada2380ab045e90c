"""The settings that decide a result, in words."""

from collections.abc import Mapping
from typing import Any

from explorer.labs.base.kinds import Flag
from explorer.labs.base.lab import Lab
from explorer.labs.base.settings import Setting


def _affects_result(setting: Setting) -> bool:
    return setting.reruns or (setting.place in ("main", "more", "command") and not isinstance(setting.kind, Flag))


def deciding(lab: Lab[Any, Any], settings: Any) -> list[tuple[Setting, Any]]:
    """The main settings, and each other one that affects the result and is not at its default."""
    found = []
    for name, setting in lab.declared.items():
        value = getattr(settings, name)
        is_changed = value != setting.default and _affects_result(setting)
        if setting.is_shown(settings) and (setting.place in ("main", "modes") or is_changed):
            found.append((setting, value))
    return found


def settings_in_words(
    lab: Lab[Any, Any], settings: Any, automatic: Mapping[str, Any], seed: int | None = None
) -> list[str]:
    """Enough to get the same result again. automatic: what the settings left on automatic came to."""
    phrases = []
    for setting, value in deciding(lab, settings):
        label = setting.label_for(settings)
        if isinstance(setting.kind, Flag):
            phrases.append(label if value else f"{label}: off")
        elif value is not None:
            phrases.append(f"{label}: {setting.kind.words(value)}")
        elif (found := automatic.get(setting.name)) is not None:
            phrases.append(f"{label}: {setting.kind.words_if_automatic(found)}")
    if seed is not None and lab.uses_seed(settings):
        phrases.append(f"Seed: {seed}")
    return phrases
