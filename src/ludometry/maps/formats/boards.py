"""The built-in boards."""

from importlib import resources

from ludometry.files.source import Source

BUILT_IN = (
    *("cthulhu-wars-3p", "cthulhu-wars-4p-53", "cthulhu-wars-4p-35", "cthulhu-wars-5p"),
    *("risk", "diplomacy", "petersen"),
)


def built_in(name: str) -> Source:
    return Source(
        name, (resources.files("ludometry.maps") / "boards" / f"{name}.yaml").read_bytes()
    )
