import io
import socket
import zipfile
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from projects import run_mlesite, serving, write_files


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    files = {"content/index.md": "Front", "content/é/index.md": "Inner", "content/unused.txt": "", "secret.txt": ""}
    return write_files(tmp_path_factory.mktemp("served"), files)


@pytest.fixture(scope="module")
def port(root):
    with serving(root) as address:
        yield urlsplit(address).port


def get(port, path, **headers):
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    return response.status, response.read()


@pytest.mark.parametrize(
    ("path", "status", "text"),
    [
        ("/?data=1", 200, b"Front"),
        ("/%C3%A9/", 200, b"Inner"),
        ("/%C3%A9", 307, b""),
        ("/a/b/c", 404, b"not found"),
        ("/unused.txt", 404, b"not found"),
        ("/../secret.txt", 404, b"not found"),
    ],
)
def test_only_the_site_is_served(path, status, text, port):
    answer, body = get(port, path)
    assert answer == status
    assert text in body


def test_it_listens_on_loopback_and_answers_only_to_its_own_name(port):
    sockets = [it for child in psutil.Process().children() for it in child.net_connections()]
    assert {it.laddr.ip for it in sockets if it.laddr.port == port} == {"127.0.0.1"}
    assert get(port, "/", Host="example.org")[0] == 400


def test_nothing_of_the_preview_is_published(port, root):
    assert b"preview.js" in get(port, "/")[1]
    assert b"preview.js" not in zipfile.ZipFile(io.BytesIO(get(port, "/offline.zip")[1])).read("offline/index.html")
    assert not (root / "site").exists()


def test_a_port_in_use_is_named(root):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_mlesite("serve", root, "--port", taken.getsockname()[1])
    assert done.returncode == 2
    assert "--port" in done.stderr
