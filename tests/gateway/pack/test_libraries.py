"""Following dependencies for the contest's machine, with pip and a folder of tiny wheels."""

import os
import zipfile
from importlib import metadata

import pytest
from packaging.requirements import Requirement

from turnwire.gateway.errors import Failure
from turnwire.gateway.pack import libraries


@pytest.fixture
def publish(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", tmp_path.as_uri())

    def publish(name, version, *needs, tag="py3-none-any"):
        with zipfile.ZipFile(tmp_path / f"{name}-{version}-{tag}.whl", "w") as wheel:
            fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
            fields += [f"Requires-Dist: {need}" for need in needs]
            wheel.writestr(f"{name}-{version}.dist-info/METADATA", "\n".join(fields))
            wheel.writestr(f"{name}-{version}.dist-info/WHEEL", "Wheel-Version: 1.0")
            wheel.writestr(f"{name}-{version}.data/purelib/{name}.py", f"{version} {tag}")

    return publish


def fetched(*wishes, say=lambda _: None):
    files = libraries.fetch(list(map(Requirement, wishes)), "3.12", say)
    return {name: text.decode() for name, text in files.items() if name.endswith(".py")}


def test_markers_and_wheels_are_those_of_the_contest(publish, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Windows")
    unwanted = ['a; os_name == "nt"', 'b; python_version != "3.12"', 'c; extra == "other"']
    publish("top", "1", 'low; platform_system == "Linux" and extra == "fast"', *unwanted)
    for tag in ("cp312-cp312-manylinux2014_x86_64", "cp311-cp311-manylinux2014_x86_64"):
        publish("low", "1", "top", tag=tag)
    publish("low", "2", tag="cp312-cp312-win_amd64")
    assert fetched("top[fast]") == {
        "top.py": "1 py3-none-any",
        "low.py": "1 cp312-cp312-manylinux2014_x86_64",
    }


def test_the_installed_version_is_preferred(publish):
    publish("trio", "999")
    said = []
    assert fetched("trio", say=said.append)["trio.py"].startswith("999 ")
    assert "packing trio 999, although you have" in said[-1]
    publish("trio", metadata.version("trio"))
    assert fetched("trio")["trio.py"].startswith(metadata.version("trio"))


def test_a_conflict_and_a_missing_wheel_are_named(publish):
    publish("top", "1", "low<2")
    publish("low", "2")
    with pytest.raises(Failure, match="needs low<2, but 2 was chosen"):
        fetched("top", "low")
    with pytest.raises(Failure, match="No matching distribution found for absent"):
        fetched("absent")


def test_a_version_for_a_newer_linux_is_refused_and_an_older_one_named(publish):
    publish("fast", "1", tag="cp312-cp312-manylinux2014_x86_64")
    publish("fast", "2.1", tag="cp312-cp312-manylinux_2_17_x86_64")
    publish("fast", "3", tag="cp312-cp312-manylinux_2_28_x86_64")
    assert fetched("fast")["fast.py"].startswith("2.1 ")
    with pytest.raises(Failure, match=r"try fast==2\.1 in requirements"):
        fetched("fast==3")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_requirements_as_people_write_them(encoding):
    text = '# mine\r\n\r\n numpy >= 2  # fast\r\nTurnwire\r\npywin32; os_name == "nt"\r\n'
    names = [wish.name for wish in libraries.requirements_of(text.encode(encoding), "3.12")]
    assert names[0] == "numpy"
    assert "trio" in names
    assert not {"pywin32", "Turnwire", "pytest"} & set(names)
