"""Fetching wheels for the contest's machine, from a folder or an index of tiny wheels."""

import http.server
import os
import ssl
import threading
import zipfile
from importlib import metadata

import pytest
import trustme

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
            wheel.writestr(f"{name}-{version}.dist-info/RECORD", "")
            wheel.writestr(f"{name}-{version}.data/purelib/{name}.py", f"{version} {tag}")

    return publish


def fetched(*requirements, say=lambda _: None):
    files = libraries.fetch(list(requirements), "3.12", say)
    return {name: text.decode() for name, text in files.items() if name.endswith(".py")}


def test_markers_and_wheels_are_those_of_the_contest(publish):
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
    with pytest.raises(Failure, match=r"top.* depends? on low<2"):
        fetched("top", "low")
    with pytest.raises(Failure, match="absent was not found"):
        fetched("absent")


def test_a_version_for_a_newer_linux_is_refused_and_an_older_one_named(publish):
    publish("fast", "1", tag="cp312-cp312-manylinux2014_x86_64")
    publish("fast", "2.1", tag="cp312-cp312-manylinux_2_17_x86_64")
    publish("fast", "3", tag="cp312-cp312-manylinux_2_28_x86_64")
    assert fetched("fast")["fast.py"].startswith("2.1 ")
    with pytest.raises(Failure, match=r"Try fast==2\.1 in requirements"):
        fetched("fast==3")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_requirements_as_people_write_them(encoding):
    text = '# mine\r\n\r\n numpy >= 2  # fast\r\nTurnwire\r\npywin32; os_name == "nt"\r\n'
    numpy, pywin32, *own = libraries.requirements_of(text.encode(encoding))
    assert (numpy, pywin32) == ("numpy >= 2", 'pywin32; os_name == "nt"')
    names = {requirement.partition(">")[0] for requirement in own}
    assert names == {"charset-normalizer", "filelock", "lxml", "msgspec", "trio"}


def test_an_extra_of_turnwire_is_packed():
    assert any(name.startswith("scramp") for name in libraries.requirements_of(b"turnwire[poker]"))


def test_turnwire_never_comes_from_the_index(publish):
    publish("plugin", "1", "turnwire")
    publish("turnwire", "9")
    assert list(fetched("plugin", 'absent; os_name == "nt"')) == ["plugin.py"]


@pytest.mark.parametrize("setting", ["cert", "trusted-host", "proxy"])
def test_the_network_settings_of_pip_apply(publish, tmp_path, monkeypatch, setting):
    publish("top", "1")

    class Index(http.server.SimpleHTTPRequestHandler):
        def translate_path(self, path):
            self.server.paths.append(path)
            return str(tmp_path / path.rpartition("/")[2])

    server = http.server.HTTPServer(("127.0.0.1", 0), Index)
    server.paths, address = [], f"127.0.0.1:{server.server_port}"
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "school.pem")
    if setting != "proxy":
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        server.socket = context.wrap_socket(server.socket, server_side=True)
    index = f"{'http' if setting == 'proxy' else 'https'}://{address}"
    value = {"cert": tmp_path / "school.pem", "trusted-host": address, "proxy": index}[setting]
    lines = ["[global]", f"index-url = {index}", f"{setting} = {value}", "find-links = absent"]
    (tmp_path / "pip.conf").write_text("\n".join([*lines, "extra-index-url ="]))
    for name in [name for name in os.environ if name.upper().startswith(("PIP_", "NO_PROXY"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    with server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            assert fetched("top") == {"top.py": "1 py3-none-any"}
        finally:
            server.shutdown()
    # A request to a proxy names the whole URL.
    assert server.paths[0] == (f"{index}/top/" if setting == "proxy" else "/top/")


def test_an_index_that_cannot_be_reached_is_named(publish, stage, monkeypatch):
    index = f"http://127.0.0.1:{stage.reserve_port()}"
    monkeypatch.delenv("PIP_NO_INDEX")
    monkeypatch.setenv("PIP_INDEX_URL", index)
    monkeypatch.setenv("UV_HTTP_RETRIES", "0")
    with pytest.raises(Failure, match=rf"^cannot reach the package index: [^:]+ \({index}/top/\)"):
        fetched("top")


def test_without_uv_the_install_command_is_named(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda _: None)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(Failure, match="pip install uv"):
        fetched("trio")
