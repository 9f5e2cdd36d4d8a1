import hashlib
import json
import os
import socket
import ssl
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from gguf_files import write_gguf
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from workbench.control import Control
from workbench.errors import InputError, WorkbenchError
from workbench.llm import download
from workbench.llm.catalogue import find_model, installed_models, model_folder
from workbench.llm.header import read_header
from workbench.llm.local_models import import_model, remove_model
from workbench.preferences import Preferences, read_preferences, write_preferences


def test_model_is_found_by_name_or_repository(project):
    file = project.write(model_folder() / "smollm2-135m.gguf", b"GGUF")
    assert find_model("smollm2-135m") == find_model("HuggingFaceTB/SmolLM2-135M-Instruct") == file
    with pytest.raises(InputError, match="not a GGUF model"):
        find_model(str(project.write("notes.gguf", "text")))


def test_list_reads_headers_and_names_what_is_damaged(project):
    good = write_gguf(model_folder() / "deep" / "er" / "coder.gguf")
    project.write(model_folder() / "half.gguf", good.read_bytes()[:300_000])
    (model_folder() / "deep" / "loop").symlink_to(model_folder())
    half, coder = project.ask("models", "list")[1]["installed"]
    assert "cut short" in half["problem"]
    assert (coder["name"], coder["file"], coder["size"]) == ("coder", str(good), good.stat().st_size)
    assert (coder["quantisation"], coder["context"], coder["cache_bytes_per_token"]) == ("Q4_K_M", 32768, 57344)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(4, 520), st.binary(min_size=1, max_size=8))
def test_damaged_header_is_read_or_refused(tmp_path, at, junk):
    data = write_gguf(tmp_path / "a.gguf").read_bytes()
    (tmp_path / "a.gguf").write_bytes(data[:at] + junk + data[at + len(junk) :])
    with suppress(WorkbenchError):
        assert read_header(tmp_path / "a.gguf").memory() > len(data)


def test_import_copies_every_part_and_replaces_nothing(project):
    parts = [write_gguf(project.folder / f"big-0000{n}-of-00002.gguf", n) for n in (1, 2)]
    assert project.ask("models", "import", parts[1])[1]["name"] == "big"
    assert import_model(parts[0], Control()) == installed_models()["big"] == model_folder() / parts[0].name
    with pytest.raises(InputError, match="different model"):
        import_model(write_gguf(parts[1], 7), Control())
    assert len(remove_model("big")) == 2 and not list(model_folder().iterdir())
    parts[1].unlink()
    with pytest.raises(InputError, match="is missing"):
        import_model(parts[0], Control())


def test_files_in_the_users_folders_are_used_in_place_and_not_deleted_unasked(project):
    mine = write_gguf(project.folder / "mine" / "sub" / "coder.gguf")
    assert project.ask("models", "import", "mine")[1]["names"] == ["coder"]
    assert find_model("coder") == mine
    assert (remove_model("mine"), installed_models()) == ([], {})
    model_folder().mkdir()
    (model_folder() / "linked").symlink_to(mine.parent)
    for preferences in (Preferences(), Preferences(model_folder=str(mine.parent))):
        write_preferences(preferences)
        with pytest.raises(InputError, match="--delete-my-file"):
            remove_model("coder")
    assert project.ask("models", "remove", "coder", "--delete-my-file")[1]["deleted"] == [str(mine)]


def test_settings_are_kept(project):
    project.ask("models", "settings", "--threads", 3)
    assert project.ask("models", "settings", "--gpu-layers", 20)[1] == {"format": 1, "threads": 3, "gpu_layers": 20}
    write_preferences(Preferences(threads=-1))
    with pytest.raises(InputError, match="whole number"):
        read_preferences()


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, name = self.server, self.path.rpartition("/")[2]
        if self.path.startswith("/api/models/"):
            siblings = [{"rfilename": name} for name in hub.files]
            return self.answer(200, json.dumps({"id": "a/b", "sha": "1" * 40, "siblings": siblings}).encode())
        if name not in hub.files:
            return self.answer(404, b"")
        start = int(self.headers["Range"][6:-1])
        hub.starts.append(start)
        data = hub.files[name].replace(*hub.damage)
        return self.answer(206, data[start:], max(hub.breaks_at - start, 0)) if hub.resumes else self.answer(200, data)

    def do_HEAD(self):
        self.answer(200, self.server.files[self.path.rpartition("/")[2]], 0)

    def answer(self, status, data, most=None):
        self.send_response(status)
        self.send_header("ETag", f'"{hashlib.sha256(data).hexdigest()}"')
        self.send_header("X-Repo-Commit", "1" * 40)
        self.send_header("Content-Length", len(data))
        self.end_headers()
        self.wfile.write(data[:most])

    def log_message(self, *_):
        pass


def fetch(project, port, name):
    environment = {
        **os.environ,
        "HF_ENDPOINT": f"http://127.0.0.1:{port}",
        "HF_HOME": str(project.folder),
        "HF_HUB_ETAG_TIMEOUT": "1500000000",
        "no_proxy": "127.0.0.1",
    }
    return project.run("models", "get", name, env=environment)


@pytest.fixture
def hub(project):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.data = write_gguf(project.folder / "served.gguf").read_bytes()
        server.files = {"coder-q4_0.gguf": b"other", "coder-q4_k_m.gguf": server.data}
        server.starts, server.breaks_at, server.damage, server.resumes = [], 10**9, (b"", b""), True
        server.get = lambda: fetch(project, server.server_port, "qwen2.5-coder-7b")
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("resumes", [True, False])
def test_broken_download_goes_on_where_it_stopped(hub, resumes):
    hub.breaks_at = 300_000
    assert "again to go on" in hub.get().stderr and installed_models() == {}
    hub.breaks_at, hub.starts, hub.resumes = 10**9, [], resumes
    assert (hub.get().returncode, hub.starts) == (0, [300_000])
    assert [file.read_bytes() for file in model_folder().iterdir()] == [hub.data]


def test_damaged_download_is_dropped_and_a_split_model_arrives_whole(hub):
    hub.files = {f"coder-q4_k_m-0000{n}-of-00002.gguf": hub.data for n in (1, 2)}
    hub.damage = b"first", b"worst"
    assert "checksum" in hub.get().stderr and installed_models() == {}
    hub.damage = b"", b""
    assert hub.get().returncode == 0
    assert read_header(find_model("qwen2.5-coder-7b")).size == 2 * len(hub.data)


def test_fetching_without_a_network_leaves_nothing(project):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        done = fetch(project, closed.getsockname()[1], "smollm2-135m")
    assert (done.returncode, list(model_folder().iterdir())) == (2, [])
    assert "copy the .gguf file" in done.stderr


def test_certificates_are_found_where_this_machine_keeps_them(project, monkeypatch):
    subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"]
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", "key", "-out", "cert", *subject]
    subprocess.run(request, check=True, capture_output=True)
    data = project.write("weights", "numbers").read_bytes()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("cert", "key")
    # OpenSSL's own places are those of another machine.
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(name, "nowhere")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (folder := project.folder / "fetched").mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"https://127.0.0.1:{server.server_port}/weights"
        remote = download._Remote("weights", url, len(data), hashlib.sha256(data).hexdigest())
        try:
            with pytest.raises(WorkbenchError, match="CERTIFICATE_VERIFY_FAILED"):
                download._fetch(remote, folder, Control())
            monkeypatch.setattr("truststore._openssl._CA_FILE_CANDIDATES", ["cert"])
            assert download._fetch(remote, folder, Control()).read_bytes() == data
        finally:
            server.shutdown()
