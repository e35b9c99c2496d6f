import pkgutil

import kgbuild


def test_importing_a_subpackage_replaces_no_function():
    modules = {module.name for module in pkgutil.iter_modules(kgbuild.__path__)}
    assert not modules & set(kgbuild.__all__)
