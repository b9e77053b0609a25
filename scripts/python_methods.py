#!/usr/bin/python3
"""python_methods.py DIORAMAD PACKAGE: writes the Python package's typed methods from the daemon's rpc.discover."""

import json
import keyword
import os
import re
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path
from socket import AF_UNIX, socket
from typing import Any

Object = dict[str, Any]

WIDTH = 120
NOTICE = "# Written by `make docs` from the method descriptions in server/methods/. Edit those.\n"

# `Client.frame`, `Client.stream` and `Client.thumbnail` were there first.
ATTRIBUTES = {"frame": "frames", "stream": "streams"}
MOVED = {"thumbnail": "frame.thumbnail"}
# The parameters that choose how pictures are encoded, which a Frame has no use for.
ENCODING = {"format", "quality", "binary", "depth_format", "depth_scale"}
# The results that also hold another method's parameters or result.
EXTENDED = {"node.get": ("node.add", "params"), "model.get": ("model.load", "result")}
# The parameters for which an array means more than their schema says.
FORMS_BY_NAME = {("colors", "numbers"): "colors", ("matrices", "numbers"): "matrices",
                 ("intrinsics", "object"): "intrinsics", ("commands", "array"): "commands"}
FORMS_BY_METHOD: dict[str, Object] = {"texture.load": {"file": "image"}}
IMPORTS = [{"collections.abc": "Iterator Mapping Sequence", "contextlib": "AbstractContextManager",
            "typing": "TYPE_CHECKING Any Literal TypedDict overload"},
           {"._frame": "Camera Frame",
            "._namespace": "ABSENT Blob Caller Color Matrix Namespace Numbers Vector given"}]
SCALARS = {"boolean": "bool", "integer": "int", "number": "float", "string": "str"}


def discover(program: str) -> list[Object]:
    """It speaks the protocol itself, since the package cannot be imported while its generated files are broken."""
    with tempfile.TemporaryDirectory() as folder, socket(AF_UNIX) as connection:
        command = [str(Path(program).resolve()), "--listen", f"unix:{folder}/socket", "--stop-with-stdin"]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("DIORAMA")}
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as daemon:
            assert daemon.stdout and daemon.stdout.readline(), "the daemon did not start"
            connection.connect(f"{folder}/socket")
            connection.sendall(b'{"method": "rpc.discover"}\n')
            methods: list[Object] = json.loads(connection.makefile("rb").readline())["result"]["methods"]
    return methods


def params_of(method: Object) -> Object:
    """As the schema of one object."""
    return {"properties": {param["name"]: {"description": param["description"], **param["schema"]}
                           for param in method["params"]},
            "required": [param["name"] for param in method["params"] if param["required"]]}


def members_of(schema: Object) -> Object:
    members: Object = schema.get("x-members", schema)
    return members


def kind_of(schema: Object) -> str:
    title = schema.get("title", "")
    if title.startswith("16 numbers"):
        return "matrix"
    if "oneOf" in schema:
        return "oneOf"
    return "colour" if title.startswith("colour") else str(schema.get("type", title))


def form_of(name: str, schema: Object) -> str | Object:
    """Says where beneath a schema arrays need more than to be listed. _encoding.py gives the forms their meaning."""
    kind = kind_of(schema)
    if (name, kind) in FORMS_BY_NAME or kind in ("blob", "numbers", "matrix"):
        return FORMS_BY_NAME.get((name, kind), kind)
    if kind == "oneOf":
        return next(filter(None, (form_of(name, option) for option in schema["oneOf"])), {})
    return inner_forms(schema)


def inner_forms(schema: Object) -> Object:
    inner = {**members_of(schema).get("properties", {}),
             "[]": schema.get("items"), "*": schema.get("additionalProperties")}
    return {key: form for key, member in inner.items() if member and (form := form_of(key, member))}


def camel(name: str) -> str:
    return "".join(word.title() for word in re.split("[._]", name))


def wrap(text: str, indent: int, hanging: int = 0) -> list[str]:
    return textwrap.wrap(text, WIDTH - 3, initial_indent=" " * indent, subsequent_indent=" " * (indent + hanging),
                         break_long_words=False, break_on_hyphens=False)


def escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"""', '\\"""')


def explain(schema: Object) -> str:
    default = f" Default: {schema['default']!r}." if "default" in schema else ""
    return escaped(schema.get("description", "") + default)


def annotated(name: str, annotation: str, suffix: str, indent: int) -> list[str]:
    line = f"{' ' * indent}{name}: {annotation}{suffix}"
    if len(line) <= WIDTH:
        return [line]
    return [f"{' ' * indent}{name}: (", *wrap(annotation, indent + 4), f"{' ' * indent}){suffix}"]


class Types:
    """Collects a TypedDict for each different object, named after the first parameter that has it."""

    def __init__(self) -> None:
        self.classes: dict[str, list[str]] = {}
        self._names: dict[str, str] = {}  # by the class's body

    def annotate(self, path: list[str], schema: Object, is_result: bool) -> str:
        kind = kind_of(schema)
        if "enum" in schema:
            return f"Literal[{', '.join(map(json.dumps, schema['enum']))}]"
        if kind == "oneOf":
            return " | ".join(dict.fromkeys(self.annotate(path, option, is_result) for option in schema["oneOf"]))
        if kind in ("array", "matrix") and "items" in schema:
            item = self.annotate([*path[:-1], path[-1].removesuffix("s")], schema["items"], is_result)
            if is_result:
                return f"list[{item}]"
            if kind == "matrix" or item == "Vector | float":
                return "Matrix"
            return "Vector" if item == "float" else f"Sequence[{item}]"
        if "additionalProperties" in schema:
            item = self.annotate([*path[:-1], path[-1].removesuffix("s")], schema["additionalProperties"], is_result)
            return f"dict[str, {item}]" if is_result else f"Mapping[str, {item} | None]"
        if members_of(schema).get("properties"):
            name = self.define(path, members_of(schema), is_result)
            if is_result or not (alternative := {"intrinsics": "Matrix", "camera": "Camera"}.get(path[-1])):
                return name
            return f"{name} | {alternative}"
        if is_result:
            return {**SCALARS, "blob": "bytes", "object": "dict[str, Any]"}.get(kind, "Any")
        return {**SCALARS, "blob": "Blob", "numbers": "Numbers", "colour": "Color", "matrix": "Matrix",
                "object": "Mapping[str, Any]"}.get(kind, "Any")

    def parameter(self, path: list[str], schema: Object, is_required: bool) -> str:
        return self.annotate(path, schema, False) + ("" if is_required else " | None")

    def define(self, path: list[str], schema: Object, is_result: bool) -> str:
        required: list[str] = []
        optional: list[str] = []
        for key, member in schema["properties"].items():
            is_required = key in schema.get("required", [])
            annotation = (self.annotate([*path, key], member, True) if is_result
                          else self.parameter([*path, key], member, is_required))
            lines = required if is_required else optional
            lines += annotated(key, annotation, "", 4)
            lines += wrap(f'"""{explain(member)}"""', 4) if explain(member) else []
        body = "\n".join([*required, "", *optional])
        if body not in self._names:
            self._names[body] = name = self._free_name(path, "Result" if is_result else "Params")
            if required and optional:  # Python 3.10 has no Required
                self.classes[f"_{name}"] = [f"class _{name}(TypedDict):", *required]
                self.classes[name] = [f"class {name}(_{name}, total=False):", *optional]
            else:
                bases = "TypedDict, total=False" if optional else "TypedDict"
                self.classes[name] = [f"class {name}({bases}):", *required, *optional]
        return self._names[body]

    def _free_name(self, path: list[str], suffix: str) -> str:
        names = (camel(".".join(path[start:])) + suffix for start in reversed(range(len(path))))
        return next(name for name in names if name not in self.classes)


class Writer:
    def __init__(self, methods: list[Object]) -> None:
        self.methods = {method["name"]: method for method in methods}
        self.types = Types()

    def result(self, method: Object) -> str:
        schema = method["result"]["schema"]
        if method["name"] in EXTENDED:
            name, side = EXTENDED[method["name"]]
            other = params_of(self.methods[name]) if side == "params" else self.methods[name]["result"]["schema"]
            schema = {"properties": {**other["properties"], **schema["properties"]}}
        return self.types.annotate([method["name"]], schema, True)

    def signature(self, name: str, method: Object, result: str, skipped: set[str], **replaced: str) -> list[str]:
        """Only a first parameter `name` may be given by position, since the order of the others is no promise."""
        schema = params_of(method)
        lines = []
        for key, member in schema["properties"].items():
            is_required = key in schema["required"]
            if key in replaced:
                lines.append(f"        {key}: {replaced[key]},")
            elif key not in skipped:
                lines.append("\n".join(annotated(key, self.types.parameter([method["name"], key], member, is_required),
                                                 "," if is_required else " = ABSENT,", 8)))
        keys = list(schema["properties"])
        positional = int(keys[:1] == ["name"] or keys == schema["required"] and len(keys) == 1)
        if not lines:
            return [f"    def {name}(self) -> {result}:"]
        if lines[positional:]:
            lines.insert(positional, "        *,")
        return [f"    def {name}(", "        self,", *lines, f"    ) -> {result}:"]

    def docstring(self, method: Object, summary: str, details: str, skipped: set[str]) -> list[str]:
        lines = wrap(f'"""{escaped(summary)}', 8)
        lines += ["", *wrap(escaped(details), 8)] if details else []
        arguments = [line for key, member in params_of(method)["properties"].items() if key not in skipped
                     for line in wrap(f"{key}: {explain(member)}", 12, 4)]
        lines += ["", "        Args:", *arguments] if arguments else []
        return [*lines, '        """'] if lines[1:] else [lines[0] + '"""']

    def method(self, name: str, method: Object, caller: str) -> list[str]:
        binary = ", binary=True" if "binary" in params_of(method)["properties"] else ""
        result = self.result(method)
        return ["", *self.signature(name, method, result, {"binary"}),
                *self.docstring(method, method["summary"], method.get("description", ""), {"binary"}),
                f'        result: {result} = {caller}._call("{method["name"]}", locals(){binary})',
                "        return result"]

    def capture(self) -> Iterator[str]:
        method = self.methods["frame.render"]
        views = self.types.parameter(["frame.render", "views"], params_of(method)["properties"]["views"], True)
        for replaced, result, summary in (
                ("None = ABSENT", "Frame", "Draws the scene as it is now, and returns a Frame of arrays."),
                (views, "list[Frame]", "Draws one state of the scene, and returns a Frame for each of `views`.")):
            yield from ["", "    @overload", *self.signature("capture", method, result, ENCODING, views=replaced),
                        *self.docstring(method, summary, "", ENCODING)]
        yield from ["", "    def capture(self, **params: Any) -> Frame | list[Frame]:",
                    '        """Draws the scene as `frame.render` does, and returns a Frame, or a list for `views`."""',
                    "        frames: Frame | list[Frame] = self._capture(given(params))", "        return frames"]

    def capture_stream(self) -> Iterator[str]:
        method = self.methods["stream.start"]
        yield from ["", *self.signature("capture_stream", method, "AbstractContextManager[Iterator[Frame]]", ENCODING)]
        yield from self.docstring(method, "Runs a stream for the length of a `with`, and gives an iterator of Frames.",
                                  "It behaves as the iterator of `stream` does.", ENCODING)
        yield "        return self._capture_stream(given(locals()))"

    def methods_module(self) -> str:
        nouns: dict[str, list[str]] = {}
        own: list[str] = []
        # The scene's own methods go first, so that the types which they share with others are named after them.
        for name in sorted(self.methods, key=lambda name: not name.startswith(("node.", "camera.", "scene."))):
            noun, _, verb = MOVED.get(name, name).rpartition(".")
            lines = nouns.setdefault(noun, []) if noun else own
            verb += "_" if keyword.iskeyword(verb) else ""
            lines += self.method(verb, self.methods[name], "self._client" if noun else "self")
        lines = [line for noun, body in nouns.items() for line in (
            "", "", f"class {camel(noun)}Methods(Namespace):", f'    """The `{noun}.*` methods."""', *body)]
        lines += ["", "", "class Methods(Caller):", '    """Every method of the protocol, by noun."""', "",
                  *(f"    {ATTRIBUTES.get(noun, noun)} = {camel(noun)}Methods()" for noun in nouns),
                  *own, *self.capture(), *self.capture_stream()]
        used = ", ".join(sorted(names_in(lines) & set(self.types.classes)))
        imports = ["", "if TYPE_CHECKING:  # making the classes would double the time that an import takes",
                   "    from .types import (", *wrap(used, 8), "    )"]
        return module("A typed method for each of the protocol's.", imports + lines)

    def types_module(self) -> str:
        return module("The objects that the typed methods take and return.",
                      [line for lines in self.types.classes.values() for line in ("", "", *lines)])

    def forms_module(self) -> str:
        forms = {name: inner_forms(params_of(method)) | FORMS_BY_METHOD.get(name, {})
                 for name, method in self.methods.items()}
        return module('Where each method takes files, numbers in bulk and matrices. "[]" and "*" are any item or key.',
                      ["", f"FORMS: dict[str, dict[str, Any]] = {json.dumps(forms, indent=4)}"])


def names_in(lines: list[str]) -> set[str]:
    return set(re.findall(r"\w+", re.sub(r'""".*?"""', "", "\n".join(lines), flags=re.S)))


def module(summary: str, lines: list[str]) -> str:
    """Imports only the names that the code uses."""
    used = names_in(lines)
    blocks = [f'{NOTICE}"""{summary}"""', "from __future__ import annotations"]
    for group in IMPORTS:
        wanted = {source: ", ".join(name for name in names.split() if name in used) for source, names in group.items()}
        blocks.append("\n".join(f"from {source} import {names}" for source, names in wanted.items() if names))
    return "\n".join(["\n\n".join(filter(None, blocks)), *lines, ""])


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    writer = Writer(discover(sys.argv[1]))
    # The types are those that the methods turned out to need, so they come second.
    modules = {"_methods.py": writer.methods_module(), "types.py": writer.types_module(),
               "_forms.py": writer.forms_module()}
    for file, text in modules.items():
        Path(sys.argv[2], file).write_text(text, encoding="utf-8")
