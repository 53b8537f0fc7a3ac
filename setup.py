"""Packaging. All metadata lives in settings.ini."""

import os
import re
from configparser import ConfigParser
from pathlib import Path

from setuptools import find_packages, setup

parser = ConfigParser()
parser.read("settings.ini", encoding="utf-8")
settings = parser["DEFAULT"]
extras = {
    name.removesuffix("_requirements"): lines.strip().splitlines()
    for name, lines in settings.items()
    if name.endswith("_requirements")
}
extras["dev"] = [requirement for extra in extras.values() for requirement in extra]
# The repository's public address. The release workflow knows it; a clone need not.
SOURCE = os.environ.get("BTCL_SOURCE_URL")


def for_an_index(link: re.Match[str]) -> str:
    """A relative link of the README, which would be dead on a package index."""
    picture, text, path = link.groups()
    if not SOURCE:
        return "" if picture else text
    view = "raw" if picture else "blob"
    return f"{picture}[{text}]({SOURCE}/{view}/v{settings['version']}/{path})"


readme = Path("README.md").read_text(encoding="utf-8")

setup(
    name=settings["lib_name"],
    version=settings["version"],
    description=settings["description"],
    long_description=re.sub(
        r"(!?)\[([^]]*)]\((?!\w+:|#)([^)]+)\)", for_an_index, readme
    ),
    long_description_content_type="text/markdown",
    project_urls={"Source": SOURCE} if SOURCE else {},
    author=settings["author"],
    license=settings["license"],
    keywords=settings["keywords"].split(),
    python_requires=f">={settings['min_python']}",
    packages=find_packages(include=["bayes_topo_cl*"]),
    package_data={
        "bayes_topo_cl": ["py.typed", "report/assets/*.*", "report/assets/vendor/*"]
    },
    install_requires=settings["requirements"].strip().splitlines(),
    extras_require=extras,
    entry_points={"console_scripts": settings["console_scripts"].split()},
)
