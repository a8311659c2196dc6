"""Imports point down the packages, and speaking through LiteRT loads nothing that the light install lacks."""

import ast
import functools
import pkgutil

from tests.support import ROOT, finish, python_without
from tf_tts.models.catalog import CATALOG, UNTRAINED
from tf_tts.packs.card import Role

COMMANDS = (
    "__main__ checkpoint clone cut embed evaluate export.__main__ gta prepare serve "
    "speech_dispatcher synthesize train tune"
).split()
# A module may import from its own package, and from those on later lines.
LAYERS = [
    ["__init__", *COMMANDS],
    ["cli", "voice"],
    ["evaluation", "tuning", "serving", "desktop"],
    ["outputs"],
    ["training"],
    ["export", "importing"],
    ["loading"],
    ["backends.tensorflow", "backends.litert"],
    ["backends"],
    ["runtime"],
    ["models"],
    ["data"],
    ["packs"],
    ["store"],
    ["audio", "text"],
    ["devices"],
    ["cores", "faults", "pages", "plots", "settings", "textfile", "dependencies"],
    ["errors"],
]
LAYER = {package: index for index, packages in enumerate(LAYERS) for package in packages}
# Only these packages may hold a module that loads TensorFlow as it is imported.
TENSORFLOW_PACKAGES = {
    "evaluation",
    "tuning",
    "training",
    "export",
    "backends.tensorflow",
    "models",
    "data",
    "audio",
}
FULL_INSTALL_ONLY = ["tensorflow", "keras", "tensorboard", "librosa", "scipy", "matplotlib"]

PACKAGE = ROOT / "tf_tts"
MODULES = {".".join(path.relative_to(PACKAGE).with_suffix("").parts): path for path in PACKAGE.rglob("*.py")}


def package_of(module):
    return max((name for name in LAYER if f"{module}.".startswith(f"{name}.")), key=len)


def imports(module, *, at_top):
    """Our modules by their names in `MODULES`, and other packages by "/name"."""
    tree, found = ast.parse(MODULES[module].read_text(encoding="utf-8")), set()
    for node in tree.body if at_top else ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{module} has a relative import"
            for alias in node.names:
                package, *parts = f"{getattr(node, 'module', '')}.{alias.name}".lstrip(".").split(".")
                ours = (".".join(parts[:length]) for length in range(len(parts), 0, -1))
                found.add(next(name for name in ours if name in MODULES) if package == "tf_tts" else f"/{package}")
    return found


@functools.cache
def loads_tensorflow(module):
    return module in ("/tensorflow", "/keras") or (
        module in MODULES and any(map(loads_tensorflow, imports(module, at_top=True)))
    )


def test_every_module_has_a_package_and_imports_point_down():
    pairs = [(one, other) for one in MODULES for other in imports(one, at_top=False) if other in MODULES]
    assert len(pairs) > 500 and {package_of(module) for module in MODULES} == set(LAYER)
    assert not [
        (one, other)
        for one, other in pairs
        if package_of(one) != package_of(other) and LAYER[package_of(other)] <= LAYER[package_of(one)]
    ]
    assert not [
        (one, other) for one, other in pairs if package_of(one) == "runtime" and package_of(other) in ("models", "data")
    ]


def test_only_some_packages_load_tensorflow():
    assert {package_of(module) for module in MODULES if loads_tensorflow(module)} == TENSORFLOW_PACKAGES


def test_the_other_packages_import_in_the_light_install():
    light = [f"tf_tts.{name}" for name in MODULES if package_of(name) not in {*TENSORFLOW_PACKAGES, "plots"}]
    assert len(light) > 50
    finish(python_without(FULL_INSTALL_ONLY, f"import {', '.join(light)}"))


def test_every_part_in_the_catalog_exists():
    names = [name for kind in CATALOG.values() for name in (kind.builder, kind.graph, kind.task)]
    names += [kind.batch_decoder for kind in CATALOG.values() if kind.role is Role.VOICE]
    assert all(callable(pkgutil.resolve_name(name)) for name in (*names, *UNTRAINED.values()))
