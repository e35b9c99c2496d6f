import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec
import psutil
import pytest
from huggingface_hub.constants import HF_HOME

import kgbuild
from kgbuild import KgbuildError, resources
from kgbuild.cluster.kit import pack, unpack
from kgbuild.extract.extractor import Extractor
from kgbuild.model.cache import cache_folder

SAMPLE = resources.PIPELINES / "traffic/sample"
MODEL = resources.PIPELINES / "traffic/model"


@pytest.fixture
def cluster(monkeypatch):
    """The process of nodes.py. It runs in a folder of its own, and talks only to loopback."""
    with tempfile.TemporaryDirectory() as home:  # Short, as the paths of sockets must be.
        # Without this file the head asks cloud metadata services where it is, statistics or not.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        for name, value in {
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": "",  # Or the head reports that statistics are off.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On Linux too, this keeps Ray to loopback.
            "RAY_worker_niceness": "0",  # Or they starve on a busy machine.
            "RAY_TMPDIR": home,
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": os.urandom(32).hex(),
        }.items():
            monkeypatch.setenv(name, value)
        caches = {"HF_HOME": HF_HOME, "KGBUILD_CACHE": str(cache_folder())}
        line, pipe = [sys.executable, Path(__file__).with_name("nodes.py")], subprocess.PIPE
        env = os.environ | caches | {"HOME": home}
        with psutil.Popen(line, cwd=home, env=env, stdin=pipe, stdout=pipe, text=True) as nodes:
            nodes.address = nodes.stdout.readline().strip()
            yield nodes
            started = nodes.children(recursive=True)
        for left in psutil.wait_procs(started, timeout=3)[1]:
            left.kill()


def test_two_nodes_build_the_local_graph_though_a_worker_is_killed(
    cluster, build, tmp_path, monkeypatch, caplog
):
    monkeypatch.chdir(tmp_path)
    # By relative paths, the nodes can see neither the pipeline, nor its model, nor the texts.
    shutil.copytree(MODEL, "weights")
    ontology = (resources.ONTOLOGY / "traffic.ttl").read_text("utf-8")
    Path("own.ttl").write_text(
        ontology + 'traffic:Cart a owl:Class ; rdfs:label "台車"@ja .', "utf-8"
    )
    Path("own.toml").write_text('base = "traffic"\nontology = "own.ttl"')
    Path("texts").mkdir()
    lines = (SAMPLE / "handbook.md").read_text("utf-8").splitlines(keepends=True)
    texts = ["".join(lines[n : n + 15]) for n in range(0, 120, 15)]
    for n, text in enumerate(
        [*texts, "Drivers must not park.", "台車は、駐車してはならない。", "# Title"]
    ):
        Path(f"texts/{n}.md").write_text(text, "utf-8")
    options, killed, shares = {"pipeline": "own.toml", "model": "weights"}, [], []

    def progress(task, share):
        if task.startswith("texts"):
            shares.append(share)
        if len(shares) == 1 and not killed:
            workers = [
                p for p in cluster.children(recursive=True) if "Worker" in "".join(p.cmdline()[:1])
            ]
            killed.append(max(workers, key=lambda p: p.memory_info().rss))
            killed[0].kill()

    remote = kgbuild.build("texts", "remote", ray=cluster.address, progress=progress, **options)
    assert killed and len(shares) == len(remote.read) == 11 and shares[-1] == 1
    assert "texts/10.md has headings or markup, but no sentence." in caplog.messages
    remote.export("remote.ttl")
    build("texts", "local", **options).export("local.ttl")
    assert Path("remote.ttl").read_bytes() == Path("local.ttl").read_bytes()
    assert not build("texts", "remote", **options).read
    assert not kgbuild.build("texts", "local", ray=cluster.address, **options).read


def test_an_encoder_in_a_folder_travels_with_its_model(tmp_path, monkeypatch):
    shutil.copytree(MODEL, tmp_path / "model")
    (tmp_path / "encoder").mkdir()
    (tmp_path / "encoder/config.json").write_text("ours")
    description = msgspec.json.decode((MODEL / "joint.json").read_bytes())
    description["settings"]["encoder"] = str(tmp_path / "encoder")
    (tmp_path / "model/joint.json").write_bytes(msgspec.json.encode(description))
    extractor = Extractor("traffic", tmp_path / "model")
    kit = pack(extractor)
    shutil.rmtree(tmp_path)

    def load(stems):
        folder = msgspec.json.decode(stems[0].with_suffix(".json").read_bytes())["settings"][
            "encoder"
        ]
        return Path(folder, "config.json").read_text()

    monkeypatch.setenv("KGBUILD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("kgbuild.model.team.Team.load", load)
    assert (unpack(kit).model, unpack(kit).name) == ("ours", extractor.name)


def test_a_node_with_other_code_refuses(extractor):
    kit = msgspec.msgpack.decode(pack(extractor)) | {"fingerprint": "another"}
    with pytest.raises(KgbuildError, match="Install the same on every node"):
        unpack(msgspec.msgpack.encode(kit))


def test_a_wrong_address_or_a_missing_extra_is_explained(tmp_path, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        for wrong in (address, f"ray://{address}", "local", ""):
            with pytest.raises(KgbuildError, match=r"no Ray cluster there.*HOST:PORT"):
                kgbuild.build(SAMPLE, tmp_path / "kg", ray=wrong)
        monkeypatch.setitem(sys.modules, "ray", None)
        with pytest.raises(KgbuildError, match=r"pip install '\.\[ray\]'"):
            kgbuild.build(SAMPLE, tmp_path / "kg", ray=address)
    assert not (tmp_path / "kg").exists()
