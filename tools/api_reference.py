"""The reference pages that are written from the package itself, at each site build."""

import ast
import inspect
import pkgutil
import re
from importlib import import_module
from textwrap import indent
from types import ModuleType
from typing import Any

from common import NOTEBOOKS, PACKAGE
from docstring_parser import DocstringParam, DocstringStyle, parse
from rich.console import Console

import bayes_topo_cl
from bayes_topo_cl.cli.options import COMMANDS, build_app


def is_ours(thing: Any) -> bool:
    return getattr(thing, "__module__", "").startswith(PACKAGE.name)


def modules(package: ModuleType) -> list[ModuleType]:
    found = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    return [import_module(m.name) for m in found if not m.ispkg and "._" not in m.name]


def page_of(module: ModuleType) -> str:
    """The notebook that a module is exported from, as a link from reference/."""
    header = re.search(r"File to edit: (.+ipynb)", inspect.getsource(module))
    notebook = (PACKAGE.parent / inspect.getfile(module)).parent / header[1]
    return f"../{notebook.resolve().relative_to(NOTEBOOKS).as_posix()}"


def link(thing: Any, text: str) -> str:
    return f"[{text}]({page_of(inspect.getmodule(thing))}#{thing.__name__})"


def definitions(module: ModuleType) -> list[Any]:
    things = (getattr(module, name) for name in module.__all__)
    return [
        thing
        for thing in things
        if is_ours(thing) and (inspect.isclass(thing) or inspect.isroutine(thing))
    ]


def own_doc(thing: Any) -> str:
    return inspect.cleandoc(thing.__doc__ or "")


def described(doc: str, owner: str) -> str:
    """A NumPy-style docstring as Markdown: parameters as definitions, examples as code."""
    opening, *rest = re.split(r"^(\w[\w ]*)\n-{3,}\n", doc, flags=re.MULTILINE)
    blocks = [opening.strip()]
    for title, body in zip(rest[::2], rest[1::2], strict=True):
        blocks.append(f"**{title}**")
        if title == "Examples":
            blocks.append(re.sub(r"(?m)^>>>.*(\n.+)*", example, body))
        elif title in ("Parameters", "Attributes"):
            section = parse(
                f"{title}\n{'-' * len(title)}\n{body}", DocstringStyle.NUMPYDOC
            )
            name = f"{owner} {title.lower()}"
            blocks.append(
                f'::: {{#{name.replace(" ", "-")} .parameters title="{name}"}}'
            )
            blocks += [*map(definition, section.params), ":::"]
        else:
            # An indented line explains the one above it.
            blocks.append(re.sub(r"(?m)^(\S.*)\n {4}", r"\n\1\n:   ", body))
    return "\n\n".join(blocks)


def example(lines: re.Match[str]) -> str:
    """Code that can be pasted: no prompts, and what it prints as comments."""
    code = [
        line[4:] if line.startswith((">>>", "...")) else f"# {line}"
        for line in lines[0].splitlines()
    ]
    return "\n".join(["```python", *code, "```"])


def definition(parameter: DocstringParam) -> str:
    kind = f" [{parameter.type_name}]{{.kind}}" if parameter.type_name else ""
    text = indent(parameter.description or "", "    ").lstrip()
    return f"`{parameter.arg_name}`{kind}" + (f"\n:   {text}" if text else "")


def signature(name: str, thing: Any) -> str:
    """The call as one writes it: defaults by value, annotations without modules."""

    def brief(annotation: Any) -> str:
        if "_SupportsArray" in (text := inspect.formatannotation(annotation)):
            return "ArrayLike"
        return re.sub(r"(\w+\.)+(?=\w)", "", text)

    found, parts = inspect.signature(thing), []
    for p in found.parameters.values():
        if p.kind is p.KEYWORD_ONLY and not any(s.startswith("*") for s in parts):
            parts.append("*")
        text = str(p.replace(annotation=p.empty, default=p.empty))
        if p.annotation is not p.empty:
            text += f": {brief(p.annotation)}"
        if p.default is not p.empty:
            text += f" = {getattr(p.default, '__name__', None) or repr(p.default)}"
        if p.name not in ("self", "cls"):
            parts.append(text)
    returns = found.return_annotation
    tail = "" if returns in (found.empty, None) else f" -> {brief(returns)}"
    call = f"{name}({', '.join(parts)}){tail}"
    if len(call) > 80:
        call = f"{name}(\n" + "".join(f"    {part},\n" for part in parts) + f"){tail}"
    return f"```python\n{call}\n```"


def members(cls: type) -> list[str]:
    """What a class adds to its libraries' base classes."""
    owners = [base for base in cls.__mro__ if is_ours(base)]
    names = dict.fromkeys(n for base in owners for n in vars(base) if n[0] != "_")
    blocks = []
    for name in names:
        member = getattr(cls, name)
        doc = inspect.getdoc(member) or ""
        # An override may have no docstring of its own, or another one.
        docs = (own_doc(vars(base)[name]) for base in owners if name in vars(base))
        if any(text.startswith("For subclasses") for text in docs):
            continue
        doc = described(doc, f"{cls.__name__}.{name}")
        if isinstance(member, property) or hasattr(member, "attrname"):
            blocks += [f"```python\n.{name}\n```", doc]
        elif inspect.isroutine(member) and is_ours(member):
            called = f"{cls.__name__ if inspect.ismethod(member) else ''}.{name}"
            blocks += [signature(called, member), doc]
    return blocks


def entry(name: str, thing: Any, level: int) -> str:
    blocks = [f"{'#' * level} `{name}` {{#{name}}}"]
    if not (inspect.isclass(thing) and issubclass(thing, Exception)):
        blocks.append(signature(thing.__name__, thing))
    blocks.append(described(own_doc(thing), name))
    blocks += [link(thing, "Explanation, examples and source")]
    if inspect.isclass(thing):
        blocks += ["::: {.members}", *members(thing), ":::"]
    return "\n\n".join(blocks)


def public_names() -> list[str]:
    blocks = [
        "After `import bayes_topo_cl as btcl`, write `btcl.VGCL` or `btcl.io.read_nodes`. "
        "A name with two dots needs its own import, as in "
        "`from bayes_topo_cl.plots.embeddings import plot_embedding`. "
        "The [index of modules](modules.qmd) lists the building blocks."
    ]
    for name in bayes_topo_cl.__all__:
        blocks.append(entry(name, getattr(bayes_topo_cl, name), 2))
    for name in sorted(set(dir(bayes_topo_cl)) - set(bayes_topo_cl.__all__)):
        top = getattr(bayes_topo_cl, name)
        blocks.append(f"## `{name}` {{#{name}}}")
        for module in [top] if hasattr(top, "__all__") else modules(top):
            prefix = module.__name__.removeprefix(f"{PACKAGE.name}.")
            blocks += [
                entry(f"{prefix}.{t.__name__}", t, 3) for t in definitions(module)
            ]
    return blocks


def all_modules() -> list[str]:
    blocks = ["Each module of the package, with the page that it is exported from."]
    for module in modules(bayes_topo_cl):
        name = module.__name__.removeprefix(f"{PACKAGE.name}.")
        items = [
            f"- {link(thing, f'`{thing.__name__}`')} {summary(thing)}"
            for thing in definitions(module)
            if thing.__module__ == module.__name__
        ]
        # A subtitle's own links start from another folder, and cannot nest in this one.
        subtitle = re.sub(r"\[(.*?)\]\(\S+\)", r"\1", own_doc(module))
        about = f"[{subtitle}]({page_of(module)})"
        blocks += [f"## `{name}` {{#{name}}}", about, "\n".join(items)]
    return blocks


def summary(thing: Any) -> str:
    # Read from the source, since dataclasses invent a docstring where none is given.
    written = ast.get_docstring(ast.parse(inspect.getsource(thing)).body[0]) or ""
    return " ".join(written.split("\n\n")[0].split())


def commands() -> list[str]:
    app, console = build_app(), Console(width=84, color_system=None)
    blocks = ["[The `btcl` command](../toolkit/cli/main.ipynb) lists what each writes."]
    for name in COMMANDS:
        with console.capture() as text:
            app.help_print([name], console=console)
        blocks += [f"## `btcl {name}`", f"```default\n{text.get()}```"]
    return blocks


def reference_pages() -> dict[str, str]:
    """The text of each page, by file name."""
    pages = {
        "api.qmd": ("API reference", public_names()),
        "commands.qmd": ("Command reference", commands()),
        "modules.qmd": ("Index of modules", all_modules()),
    }
    return {
        name: "\n\n".join([f"---\ntitle: {title}\n---", *blocks])
        for name, (title, blocks) in pages.items()
    }
