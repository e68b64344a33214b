"""What the manual points to exists: pages, anchors, commands, options, modules and paths."""

import re
import shlex

import pytest
from typer.main import get_command

from cli import app
from core.studies.protocol import from_toml
from domain.summaries import SUMMARY_SOURCES
from tests.support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"```(\w*)\n(.*?)```", re.DOTALL)
COXA = get_command(app)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def code(page):
    """Each line of a block, and each span in the text."""
    blocks = (block for _, block in FENCED.findall(page.read_text("utf-8")))
    return [line for block in blocks for line in block.splitlines()] + re.findall(r"`(.+?)`", prose(page))


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def options(command):
    return {"--help", *(name for each in command.params for name in (*each.opts, *each.secondary_opts))}


def every_option(command):
    return options(command).union(*map(every_option, getattr(command, "commands", {}).values()))


def unknown_words(line):
    command, words = COXA, shlex.split(line, comments=True)
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        if words[0] not in command.commands:
            return words[:1]
        command = command.commands[words.pop(0)]
    return [word for word in words if re.match(r"--?[a-z]", word) and word not in options(command)]


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", prose(page)):
        linked = page.parent / target if target else page
        assert linked.is_file()
        assert not anchor or anchor in anchors(linked)


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"^\|.*\(docs/(\S+\.md)\)", prose(ROOT / "README.md"), re.MULTILINE))
    assert listed == {page.name for page in ROOT.glob("docs/*.md")}


@each_page
def test_commands_and_options_exist(page):
    for line in code(page):
        if line in SUMMARY_SOURCES:  # names in a protocol, which only look like commands
            continue
        if found := re.search(r"(?:^|[ \\])coxa (.+)", line):
            assert not unknown_words(found[1]), line
        elif found := re.match(r"--[a-z-]+", line):
            assert found[0] in every_option(COXA)


def test_a_wrong_command_or_option_is_noticed():
    assert unknown_words("study open pilot") == ["open"]
    assert unknown_words('report read "Neck fracture -left" --json --html x  # --comment') == ["--html"]


@each_page
def test_paths_and_benchmarks_exist(page):
    for line in code(page):
        if re.fullmatch(r"(cli|core|db|domain|pages|tests|web)/[\w/.]*", line):
            assert (ROOT / line).exists() or (ROOT / f"{line}.py").exists()
        for module in re.findall(r"\bbenchmarks\.(\w+)", line):
            assert (ROOT / "benchmarks" / f"{module}.py").exists()


def test_the_first_studys_protocol_is_valid():
    blocks = dict(FENCED.findall((ROOT / "docs" / "first-study.md").read_text("utf-8")))
    protocol = from_toml(blocks["toml"].encode())
    assert (protocol.name, protocol.sampling.size) == ("pilot", 6)
