"""Runs the manual's examples. README.md, under "Manual", says how they are written."""

import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
import typer

from kgbuild import cli
from kgbuild.query import named_queries

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
COMMANDS = typer.main.get_command(cli.app).commands
FIGURE = r"\d\.\d\d+"


def read(page):
    return PAGES[page].read_text("utf-8")


def blocks(text):
    return re.findall(r"^```(\w*)\n(.*?)^```", text, re.S | re.M)


def steps(language, block):
    """Each command, with the output that is shown for it. Only an open quote continues a line."""
    prompt, output = (r"\$ ", r"(?:(?!\$ ).*\n)*") if language == "console" else ("(?!#)", "")
    found = re.findall(rf"^{prompt}((?:'[^']*'|\".*?\"|#.*|.)+)\n({output})", block, re.M)
    return found if language in ("sh", "console") else []


def split(line):
    """A `kgbuild` command's arguments, and the file that takes its output."""
    _, *words = shlex.split(line, comments=True)
    return (words[:-2], words[-1]) if ">" in words else (words, None)


def assert_shown(shown, output):
    """… stands for any text. A probability may differ a little on another processor."""
    pieces = (map(re.escape, re.split(FIGURE, piece)) for piece in shown.strip().split("…"))
    match = re.fullmatch(".*".join(map(f"({FIGURE})".join, pieces)), output.strip(), re.S)
    assert match, output
    figures = [float(figure) for figure in re.findall(FIGURE, shown)]
    assert list(map(float, match.groups())) == pytest.approx(figures, abs=0.05), output


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@pytest.fixture
def shell(port, monkeypatch, capsys, caplog):
    """Runs a line, and gives its status and output. Servers run until the test ends."""
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setenv("no_proxy", "*")
    caplog.set_level("INFO", "kgbuild")  # These are put back, as `main` changes them.
    monkeypatch.setattr(cli.log, "propagate", False)

    def start(words):
        server = servers.enter_context(subprocess.Popen(words))
        servers.callback(server.terminate)
        while server.poll() is None:
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                return 0, ""
            time.sleep(0.05)
        pytest.fail(f"{words} stopped")

    def shell(line):
        if line.startswith("kgbuild serve"):
            return start([sys.executable, "-m", "kgbuild", *split(line)[0], f"--port={port}"])
        if line.endswith("&"):
            return start(shlex.split(line[:-1]))
        if not line.startswith("kgbuild "):
            done = subprocess.run(line, shell=True, stdout=subprocess.PIPE, encoding="utf-8")
            return done.returncode, done.stdout
        arguments, file = split(line)
        monkeypatch.setattr(sys, "argv", ["kgbuild", *arguments])
        monkeypatch.setattr(cli.log, "handlers", [])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        output = capsys.readouterr().out
        if file:
            Path(file).write_text(output, "utf-8")
        return stop.value.code, output

    with ExitStack() as servers:
        yield shell


@pytest.fixture(scope="module")
def chapter(build, tmp_path_factory):
    """The sample handbook's chapter on parking, which is quicker than the whole."""
    handbook = (ROOT / "pipelines/traffic/sample/handbook.md").read_text("utf-8")
    file = tmp_path_factory.mktemp("manual") / "handbook.md"
    file.write_text(re.search("## 第12章.*?(?=## 第13章)", handbook, re.S)[0], "utf-8")
    return build(file, file.with_name("kg"))


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(read(page))])
def test_the_examples_run(page, chapter, shell, port, tmp_path, monkeypatch):
    if page == "check.md" and not shutil.which("java"):
        pytest.skip("no Java")
    monkeypatch.chdir(tmp_path)
    Path("docs").symlink_to(ROOT / "docs")
    if page != "README.md":
        shutil.copytree(chapter.store, "kg")
    for language, block in blocks(re.sub(r"(?<=127\.0\.0\.1:)\d+", str(port), read(page))):
        if block.startswith("# Needs "):
            continue  # That page's `sh` examples need corpora.
        if named := re.match(r"# ([\w-]+\.\w+)\b", block):
            Path(named[1]).write_text(block, "utf-8")
        elif language == "python":
            exec(block, {})
        elif language == "sparql":
            status, rows = shell(f"kgbuild query --format csv {shlex.quote(block)}")
            assert status == 0 and len(rows.splitlines()) > 1, block
        for line, shown in steps(language, block):
            status, output = shell(line)
            assert status == shown.startswith("error"), line
            if shown:
                assert_shown(shown, output)


@pytest.mark.parametrize("page", PAGES)
def test_each_command_line_parses(page):
    for line in (line for block in blocks(read(page)) for line, _ in steps(*block)):
        if line.startswith("kgbuild "):
            name, *arguments = cli._repeat_lists(split(line)[0])
            COMMANDS[name].make_context(name, arguments)


@pytest.mark.parametrize("page", PAGES)
def test_each_link_leads_somewhere(page):
    assert page == "README.md" or f"(docs/{page})" in read("README.md")
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", read(page)):
        target = PAGES[page].parent / path if path else PAGES[page]
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_is_listed_with_its_options(name):
    page = read("commands.md")
    usages = re.findall(rf"^\| `{name} (.*?) \| ", page, re.M)
    shared = re.findall(rf"^\| `(--.*?) \| [a-z, ]*\b{name}\b", page, re.M)
    options = {min(p.opts, key=len) for p in COMMANDS[name].params if p.opts[0].startswith("-")}
    assert usages
    assert set(re.findall(r"--?[a-z-]+", " ".join(usages + shared))) == options


def test_each_named_query_is_listed_with_its_columns(chapter):
    for name in named_queries():
        row = rf"\| `{name}` \|.*\| `{' '.join(chapter.query(name).columns)}` \|"
        assert re.search(row, read("queries.md"))
