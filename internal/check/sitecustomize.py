"""Makes Python import a project from rota's temporary checkout, and not from the work tree.

An editable install leads to the work tree by a .pth file, an import hook or a symbolic link,
in an interpreter that only the check's command knows. So rota puts this file on PYTHONPATH,
and any interpreter runs it once those are in place. See redirect.go.
"""
import os
import site
import sys
from importlib.machinery import PathFinder
from importlib.util import spec_from_file_location

HERE = os.path.dirname(__file__)
with open(os.path.join(HERE, "paths"), "rb") as paths:
    TREE, CHECKOUT, *SHARED = os.fsdecode(paths.read()).split("\0")


def below(folder, path):
    return os.path.normcase(path + os.sep).startswith(os.path.normcase(folder + os.sep))


# An environment inside the work tree is shared even if git does not ignore it.
for folder in map(os.path.realpath, [sys.prefix, sys.base_prefix, *site.getsitepackages()]):
    if not below(folder, TREE):
        SHARED.append(folder)


def move(path):
    """Return the checkout's path for one in the work tree, and any other path unchanged."""
    if not isinstance(path, str) or not os.path.isabs(path):
        return path
    real = os.path.realpath(path)
    if not below(TREE, real) or any(below(shared, real) for shared in SHARED):
        return path
    return CHECKOUT + real[len(TREE):]


def checked_out(spec):
    """Return the checkout's version of a module that was found in the work tree."""
    origin = move(spec.origin)
    if origin == spec.origin:
        return spec
    if os.path.isfile(origin):
        return spec_from_file_location(spec.name, origin)
    folder = os.path.dirname(origin)
    if spec.submodule_search_locations is not None:
        folder = os.path.dirname(folder)
    other = PathFinder.find_spec(spec.name, [folder])  # A module may have become a package since.
    if other is None:  # Returning None would let the next finder import the work tree's.
        raise ModuleNotFoundError("No module named %r" % spec.name, name=spec.name)
    return other


def generated(name, path):
    """Find a module that a build left in the work tree, such as a version file or an extension."""
    folders = [TREE + real[len(CHECKOUT):] for real in map(os.path.realpath, path) if below(CHECKOUT, real)]
    spec = PathFinder.find_spec(name, folders)
    return spec if spec and spec.origin and move(spec.origin) == spec.origin else None


class CheckoutFinder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if path is not None:
            path = [move(folder) for folder in path]
        for finder in sys.meta_path[sys.meta_path.index(cls) + 1:]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                return checked_out(spec)
        return generated(name, path or [])


# The work tree's folders stay at the end, because they may hold the project's metadata.
sys.path[:] = [move(entry) for entry in sys.path if entry != HERE] + [entry for entry in sys.path if move(entry) != entry]
sys.meta_path.insert(0, CheckoutFinder)

# Cached bytecode cannot tell two versions of a file apart if they have the same size and are written in one second.
sys.dont_write_bytecode = True

# Run the sitecustomize that this one hides.
this = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ModuleNotFoundError as missing:
    if missing.name != __name__:
        raise
finally:
    sys.modules.setdefault(__name__, this)
