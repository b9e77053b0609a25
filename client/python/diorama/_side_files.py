"""Finds a model's buffers and textures, in the order of protocol/side_files/search.c."""

import functools
import os
import posixpath
import re
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ._file_index import (ANY_LIBRARY, MAX_ENTRIES, MAX_FOLDERS, READABLE_IMAGES, UNREADABLE_IMAGES, Listing, as_text,
                          double_byte_pattern_of, extension_of, fold, is_short_for, list_folder, may_be_shortened,
                          pattern_of, short_pattern_of, stem_of)

FilePath = str | os.PathLike[str]

_MAX_TAIL_STEPS = 8
_MAX_NOTES = 64
_MAX_PACKAGE_DEPTH = 3


@dataclass
class _Place:
    root: Path
    start: Path  # the folder that names are relative to

    def folders_upwards(self) -> Iterator[Path]:
        return (folder for folder in (self.start, *self.start.parents) if folder.is_relative_to(self.root))

    def holds_file(self, path: Path) -> bool:
        return os.path.isfile(path) and path.resolve().is_relative_to(self.root)


@dataclass
class _Rule:
    """A way to find a file by something other than its path."""

    names_in: Callable[[Listing], Iterable[str]]
    fits: Callable[[Path, _Place], bool]
    max_levels_up: int | None = None
    is_guess: bool = False  # only an unclaimed file fits, and being shallower does not decide between two


@dataclass
class _Match:
    place: _Place
    files: list[Path]  # these fit equally
    levels_up: int = 0
    is_in_package: bool = False  # it lies where a "package:" path says

    def shown(self) -> list[str]:
        return [as_text(file.relative_to(self.place.root).as_posix()) for file in self.files]


class SideFiles:
    """The search for one model's side files. It never returns a file outside the folders that it is given."""

    def __init__(self, model: Path, asset_folders: Sequence[FilePath]) -> None:
        own = model.parent.resolve()
        folders = {Path(each).resolve(): os.fspath(each) for each in (*asset_folders, model.parent)}
        if package := _package_folder_of(model.name, own):
            folders.setdefault(package, os.fspath(package))
        boundary = min((each for each in folders if own.is_relative_to(each)), key=lambda each: len(each.parts))
        self.model = model
        self.places = [_Place(boundary, own), *(_Place(each, each) for each in folders if not own.is_relative_to(each))]
        self.claims: dict[Path, str] = {}  # the folded name that each file is used for
        self.packages: dict[Path, str] = {}  # the folded name of the package that each folder stands for
        self.listing = functools.cache(list_folder)
        self.cover = functools.cache(self._cover)
        self._searched = " and ".join(f"'{as_text(folders[place.root])}'" for place in self.places)
        self._substitutions: list[str] = []
        self._explanations: dict[str, str] = {}  # what follows each warning about a missing file

    def find_all(self, names: Sequence[str]) -> dict[str, Path | None]:
        """Takes the names of one reply together, so that no guess takes a file that another of them names."""
        for name in names:
            self.claims.setdefault(Path(os.path.normpath(self.places[0].start / name)), fold(posixpath.basename(name)))
        return {name: self._find(name) for name in names}

    def explain(self, message: str) -> str:
        """Adds where a file was looked for to the importer's message that it is missing."""
        return message + next((rest for start, rest in self._explanations.items() if message.endswith(start)), "")

    def add_notes(self, warnings: list[str]) -> None:
        warnings[:] = [*map(self.explain, warnings), *self._substitutions[:_MAX_NOTES]]

    def _cover(self, top: Path) -> tuple[list[Path], bool]:
        """Returns the folders from `top` down, the upper levels first, and whether a limit left some out."""
        folders, entries = [top], 0
        for count, folder in enumerate(folders):
            if count == MAX_FOLDERS or entries >= MAX_ENTRIES:
                return folders[:count], True
            entries += self.listing(folder).size
            folders += [folder / name for name in self.listing(folder).subfolders]
        return folders, False

    def _find(self, name: str) -> Path | None:
        query = _Query(self, name)
        match = query.match()
        if not match or not os.access(match.files[0], os.R_OK):
            self._explanations[f"the file '{name}' is missing"] = self._describe_missing(query, match)
            return None
        self.claims.setdefault(match.files[0], query.folded)
        path, *rivals = match.shown()
        if rivals:
            self._substitutions.append(f"'{path}' is used for '{name}', although '{rivals[0]}' fits as well")
        elif fold(match.files[0].name) != query.folded or (query.package and not match.is_in_package):
            self._substitutions.append(f"'{path}' is used in place of '{name}'")
        return match.files[0]

    def _describe_missing(self, query: "_Query", unreadable: _Match | None) -> str:
        text = f": it was looked for beneath {self._searched}"
        if query.is_cut_short:
            text += f", as far as the limit of {MAX_FOLDERS} folders or {MAX_ENTRIES} files"
        if unreadable:
            text += ", and it cannot be read"
        elif query.doubt:
            paths = query.doubt.shown()
            text += f", and the name is ambiguous, since {len(paths)} files fit it"
            text += f", such as '{paths[0]}' and '{paths[1]}'"
        if folder := self._folder_outside(query):
            return f"{text}; its path leads outside, and needs assets={[as_text(folder)]!r}"
        return text if unreadable or query.doubt else f"{text}; if it is elsewhere, name its folder in assets"

    def _folder_outside(self, query: "_Query") -> str | None:
        own = self.places[0]
        climb = [step for step in query.steps if step == ".."]
        if len(climb) > len(own.start.parts) - len(own.root.parts):
            return os.path.normpath(self.model.parent.joinpath(*climb))
        package = _package_folder_for_path(query.steps, own.start) if query.package else None
        if package and not any(package.joinpath(*query.steps[2:-1]).resolve().is_relative_to(place.root)
                               for place in self.places):
            return os.fspath(package)
        return None


class _Query:
    """The search for one name."""

    def __init__(self, files: SideFiles, name: str) -> None:
        self.files = files
        self.steps = posixpath.normpath(name.replace("\\", "/")).split("/")
        *self.folded_folders, self.folded = map(fold, self.steps)
        names_package = len(self.steps) > 2 and self.steps[0] in ("package:", "model:")
        self.package = self.folded_folders[1] if names_package else None
        self.own_library = _with_extension(files.model.name, ".mtl") if self.folded.endswith(".mtl") else ""
        self.doubt: _Match | None = None  # the first tie that was left undecided
        self.is_cut_short = False

    def match(self) -> _Match | None:
        return next(filter(None, self._attempts()), None)

    def _attempts(self) -> Iterator[_Match | None]:
        stem, extension = stem_of(self.folded), extension_of(self.folded)
        own_library = self.own_library

        def with_stem(listing: Listing) -> Iterable[str]:
            return listing.by_stem.get(stem, ())

        other_image = _Rule(with_stem, self._is_other_image)
        if extension in UNREADABLE_IMAGES:
            yield self._match_rule(other_image)
        if self.package:
            match = (self._match_named_package() or self._match_rule(_Rule(with_stem, self._has_the_package_path))
                     or self._match_renamed_package())
            yield match and replace(match, is_in_package=True)
        yield self._match_path(from_root=False)
        yield self._match_rule(_Rule(with_stem, self._has_the_name, 0))
        if own_library:
            yield self._match_rule(
                _Rule(lambda listing: listing.by_folded.get(own_library, ()), self._is_where_named, 0, is_guess=True))
        yield self._match_rule(_Rule(with_stem, self._has_the_name))
        if extension in READABLE_IMAGES:
            yield self._match_rule(other_image)
        yield self._match_pattern(pattern_of(self.steps[-1]), lambda *_: True)
        yield self._match_pattern(double_byte_pattern_of("/".join(self.steps)), lambda *_: True)
        if fold(self.files.model.name).endswith((".3ds", ".3ds.gz")) and may_be_shortened(self.folded):
            yield self._match_pattern(short_pattern_of(self.folded), self._has_the_long_name)
        if own_library:
            yield self._match_rule(
                _Rule(lambda listing: listing.by_pattern.get(ANY_LIBRARY, ()), self._is_where_named, 0, is_guess=True))
        if not self.doubt:
            yield self._match_path(from_root=True)

    def _has_the_name(self, file: Path, _: _Place) -> bool:
        return fold(file.name) == self.folded

    def _is_other_image(self, file: Path, place: _Place) -> bool:
        return not self._has_the_name(file, place) and extension_of(fold(file.name)) in READABLE_IMAGES

    def _has_the_long_name(self, file: Path, _: _Place) -> bool:
        return is_short_for(self.folded, fold(file.name))

    def _is_where_named(self, file: Path, place: _Place) -> bool:
        return file.parent == place.start or self.folded_folders[-1:] == [fold(file.parent.name)]

    def _is_claimed(self, file: Path) -> bool:
        if self.own_library not in ("", fold(file.name)):
            if _with_extension(file.name, ".obj") in self.files.listing(file.parent).by_folded:
                return True
        return self.files.claims.get(file, self.folded) != self.folded

    def _match_path(self, from_root: bool) -> _Match | None:
        tails = [self.steps[-count:] for count in range(min(len(self.steps) - 1, _MAX_TAIL_STEPS), 0, -1)]
        for place in self.files.places:
            for steps in (self.steps, *tails, ["textures", self.steps[-1]]):
                if match := self._match_at(place, place.root if from_root else place.start, steps):
                    return match
        return None

    def _match_at(self, place: _Place, folder: Path, steps: Sequence[str]) -> _Match | None:
        path = self._follow(place.root, folder, steps)
        return _Match(place, [path]) if path and place.holds_file(path) else None

    def _match_in_package(self, place: _Place, folder: Path, steps: Sequence[str]) -> _Match | None:
        """A folder stands for only one package, so that a package that is absent does not take another's meshes."""
        match, package = self._match_at(place, folder, steps), self.folded_folders[1]
        return match if match and self.files.packages.setdefault(folder, package) == package else None

    def _match_named_package(self) -> _Match | None:
        for place in self.files.places:
            for folder in place.folders_upwards():
                is_named = fold(folder.name) == self.package
                match = self._match_in_package(place, folder, self.steps[2:]) if is_named else None
                if match := match or self._match_at(place, folder, self.steps[1:]):
                    return match
        return None

    def _has_the_package_path(self, file: Path, place: _Place) -> bool:
        wanted = [*self.folded_folders[1:], self.folded]
        return [*map(fold, file.relative_to(place.root).parts[-len(wanted):])] == wanted

    def _match_renamed_package(self) -> _Match | None:
        matches = (self._match_in_package(place, folder, self.steps[-count:])
                   for count in range(min(len(self.steps) - 2, _MAX_TAIL_STEPS), 0, -1)
                   for place in self.files.places for folder in place.folders_upwards())
        return next(filter(None, matches), None)

    def _follow(self, root: Path, path: Path, steps: Sequence[str]) -> Path | None:
        for step in steps:
            if step == "..":
                path = path.parent
            elif step and os.path.exists(path / step):
                path /= step
            elif names := self.files.listing(path).by_folded.get(fold(step)):
                path /= min(names, key=os.fsencode)
            else:
                return None
            if not Path(os.path.realpath(path)).is_relative_to(root):
                return None
        return path

    def _match_pattern(self, pattern: str, fits: Callable[[Path, _Place], bool]) -> _Match | None:
        rule = _Rule(lambda listing: listing.by_pattern.get(pattern, ()), fits, 1, is_guess=True)
        return self._match_rule(rule) if pattern else None

    def _match_rule(self, rule: _Rule) -> _Match | None:
        for place in self.files.places[:1] if rule.max_levels_up == 0 else self.files.places:
            if match := self._match_in_place(place, rule):
                in_own_folders = place is self.files.places[0] and match.levels_up == 0
                if len(match.files) == 1 or (in_own_folders and not rule.is_guess):
                    return match
                self.doubt = self.doubt or match
        return None

    def _match_in_place(self, place: _Place, rule: _Rule) -> _Match | None:
        for up, top in enumerate(place.folders_upwards()):
            if rule.max_levels_up is not None and up > rule.max_levels_up:
                break
            folders, is_cut_short = self.files.cover(top)
            self.is_cut_short |= is_cut_short
            named = (folder / name for folder in folders for name in rule.names_in(self.files.listing(folder)))
            ranks = {file: self._rank(file.relative_to(place.root))[:1 if rule.is_guess else None] for file in named
                     if rule.fits(file, place) and place.holds_file(file)
                     and not (rule.is_guess and self._is_claimed(file))}
            if ranks:
                best = min(ranks.values())
                return _Match(place, sorted((file for file in ranks if ranks[file] == best), key=os.fsencode), up)
        return None

    def _rank(self, file: Path) -> tuple[int, ...]:
        """Lower is better: the named folders that the file's path does not end with, its depth and its format."""
        unshared = list(self.folded_folders)
        for folder in reversed(file.parent.parts):
            if unshared[-1:] != [fold(folder)]:
                break
            unshared.pop()
        extension = extension_of(fold(file.name))
        return len(unshared), len(file.parts), READABLE_IMAGES.index(extension) if extension in READABLE_IMAGES else 0


def _package_folder_of(model_name: str, own: Path) -> Path | None:
    """Returns the package that widens a robot's boundary, as protocol/side_files/package.c does."""
    if not model_name.lower().endswith(".urdf"):
        return None
    is_above_robots = False
    for folder in (own, *own.parents)[:_MAX_PACKAGE_DEPTH + 1]:
        is_shared = not os.path.isdir(folder) or folder.stat().st_mode & stat.S_ISVTX
        if is_shared or folder == folder.parent or os.fspath(folder) == os.path.realpath(os.path.expanduser("~")):
            break
        if (os.path.isfile(folder / "package.xml") or os.path.isfile(folder / "model.config")
                or (is_above_robots and os.path.isdir(folder / "meshes"))):
            return folder
        is_above_robots = folder.name in ("urdf", "urdfs", "robots")
    return None


def _package_folder_for_path(steps: Sequence[str], own: Path) -> Path | None:
    """Returns the package near `own` that a "package:" path seems to mean. It is only for advice."""
    folders = (own, *own.parents)
    named = (folder / steps[1] for folder in folders if os.path.isdir(folder.joinpath(*steps[1:-1])))
    renamed = (folder for folder in folders if len(steps) > 3 and os.path.isdir(folder.joinpath(*steps[2:-1])))
    return next(named, None) or next(renamed, None)


def _with_extension(name: str, extension: str) -> str:
    return re.sub(r"\.[^.]*\Z", "", fold(name)) + extension
