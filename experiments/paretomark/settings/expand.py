"""Expanding overrides and presets into the configurations of a sweep."""

import dataclasses
import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from paretomark.errors import InputError
from paretomark.settings.catalogue import GROUPS
from paretomark.settings.composer import Composer
from paretomark.settings.fields import field_types, flatten, nest, suggestion, validated
from paretomark.settings.methods import method_class, study_of
from paretomark.settings.overrides import Overrides, as_text, names, swept_values, with_preset
from paretomark.settings.schema import Configuration, Settings
from paretomark_algorithms.biomarkers.contract import BiomarkerMethod
from paretomark_algorithms.method import Method, SteppedSearch

_TARGET = "algorithm._target_"
_WHOLE_COMMAND = ("executor.", "tracking.", "output", "data_dir")
_OTHER_STUDY = {
    "biomarkers": ("protocol.disease_modules.", "disease."),
    "disease_modules": ("protocol.biomarkers.", "significance.", "patients"),
}
# These are columns of their own, or say how much of a configuration to compute.
_NO_VARIANT = ("dataset.name", "seed", "runs", "patients")


def configurations(typed: Overrides, config_dir: Path | None = None) -> list[Configuration]:
    """Every distinct configuration. A setting goes to those that it applies to, at least one."""
    data_dir = swept_values("data_dir", typed["data_dir"], str)[0] if "data_dir" in typed else None
    expansion = _Expansion(Composer(config_dir, data_dir), config_dir)
    found: dict[str, Configuration] = {}
    setups = set()
    sweeps = list(expansion.sweeps(typed))
    for sweep in sweeps:
        for chosen in _product({g: names(sweep[g]) for g in GROUPS if g in sweep}):
            for configuration in expansion.points(chosen, sweep):
                found.setdefault(configuration.identity, configuration)
                setups.add((configuration.settings.executor, configuration.settings.tracking))
    if len(setups) > 1:
        raise InputError("One command has one executor and one tracking store; they do not sweep.")
    if not found:
        raise InputError("The experiment has no configuration with all of these choices.")
    for key, text in {key: text for sweep in sweeps for key, text in sweep.items()}.items():
        if key not in expansion.known and (key in typed or not key.startswith("algorithm.")):
            raise InputError(f"There is no setting {key}.{suggestion(key, expansion.known)}")
        if key in typed and key not in expansion.applied and (key, text) != ("islands.count", "1"):
            algorithms = ", ".join(dict.fromkeys(c.algorithm for c in found.values()))
            raise InputError(f"{key} does not apply to {algorithms}.")
    return list(found.values())


class _Expansion:
    def __init__(self, composer: Composer, config_dir: Path | None) -> None:
        self._composer = composer
        self._config_dir = config_dir
        self.known = {*GROUPS, _TARGET}
        self.applied = set(self.known)

    def sweeps(self, typed: Overrides) -> Iterator[Overrides]:
        if "experiment" not in typed:
            yield typed
            return
        for name in names(typed["experiment"]):
            listed = self._composer.compose({"experiment": name}).values.get("sweeps", [{}])
            preset = [{key: as_text(value) for key, value in flatten(s).items()} for s in listed]
            yield from with_preset(preset, {**typed, "experiment": name})

    def points(self, chosen: Mapping[str, str], sweep: Overrides) -> Iterator[Configuration]:
        composed = self._composer.compose(chosen)
        protocol, algorithm = composed.choices["protocol"], composed.choices["algorithm"]
        values = {key: value for key, value in composed.values.items() if key != "sweeps"}
        usual = (
            self._composer.compose(composed.choices).values if "experiment" in chosen else values
        )
        kind = method_class(sweep.get(_TARGET, values.get(_TARGET, "")), self._config_dir)
        if _TARGET in sweep:
            algorithm = kind.__name__
            values, usual = (_without(each, ("algorithm.",)) for each in (values, usual))
        types = field_types(Settings) | field_types(kind, "algorithm.")
        for key in values.keys() - types.keys() - {_TARGET}:
            raise InputError(f"A configuration file has no setting {key}.{suggestion(key, types)}")
        idle = _OTHER_STUDY[study_of(kind)]
        if not issubclass(kind, SteppedSearch):
            idle += ("islands.",)
        applicable = _without(types, idle)
        self.known |= types.keys()
        self.applied |= applicable.keys()

        defaults = _resolved(*_build(kind, usual))
        swept = {k: swept_values(k, text, types[k]) for k, text in sweep.items() if k in applicable}
        for point in _product(swept):
            settings, method = _build(kind, _without(values, idle) | point)
            resolved = _without(_resolved(settings, method), idle + _WHOLE_COMMAND)
            unnamed = _NO_VARIANT + (("islands.",) if settings.islands.count == 1 else ())
            named = sorted(_without(resolved, unnamed).items())
            changed = {key: value for key, value in named if value != defaults[key]}
            yield Configuration(
                settings, method, study_of(kind), protocol, algorithm, resolved, changed
            )


def _without(values: Mapping[str, Any], prefixes: tuple[str, ...]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if not key.startswith(prefixes)}


def _build(
    kind: type[Method[Any, Any]], values: Mapping[str, Any]
) -> tuple[Settings, Method[Any, Any]]:
    tree = nest({key: value for key, value in values.items() if key != _TARGET})
    significance = tree.setdefault("significance", {})
    if issubclass(kind, BiomarkerMethod) and significance.get("enabled") is None:
        significance["enabled"] = kind.tested_by_default
    settings = validated(Settings, tree)
    method = validated(kind, tree.get("algorithm", {}), "algorithm.")
    if isinstance(method, SteppedSearch):
        try:
            method.check_islands(settings.islands.count)
        except ValueError as error:
            raise InputError(f"Bad islands.count: {error}.") from None
    return settings, method


def _resolved(settings: Settings, method: Any) -> dict[str, Any]:
    return flatten(dataclasses.asdict(settings) | {"algorithm": dataclasses.asdict(method)})


def _product(swept: Mapping[str, list[Any]]) -> Iterator[dict[str, Any]]:
    for values in itertools.product(*swept.values()):
        yield dict(zip(swept, values, strict=True))
