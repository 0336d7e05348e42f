"""Two versions in one home, and an update under a running server: it keeps working, or says what to restart."""

import os
import shutil
import socket
import time

import pytest

import server
from figloop import __version__
from figloop.bridge.relay import HOLD
from tests.support.checkouts import copy_checkout, released_checkout, update
from tests.support.harness import ROOT, wait_until
from tests.support.standin import plugin_settings


@pytest.fixture(scope="module", params=["0.1.0", "9.0.0"])
def other(request, tmp_path_factory):
    """The version and folder of another checkout."""
    folder = tmp_path_factory.mktemp("other")
    return request.param, released_checkout(folder) if request.param == "0.1.0" else update(copy_checkout(folder))


def test_a_newcomer_leaves_the_running_version_its_plugin_and_names_both(desk, other):
    version, folder = other
    running, _ = desk.client(root=folder, name="Editor"), desk.plugin(key="file")
    plugin = plugin_settings(desk.home)
    called, newcomer = desk.home.command("--call", "figma_eval", '{"code": "1"}'), desk.client(name="Chat")
    error = newcomer.error("figma_eval", code="1")
    assert plugin_settings(desk.home) == plugin and running.eval("1") == ["file", "1"]
    assert error["code"] == "PLUGIN_OUTDATED" and "PLUGIN_OUTDATED" in called.stdout
    for fact in (f"figloop {version}", f"figloop {__version__} at {ROOT}", f"process {running.process.pid}"):
        assert fact in error["message"]
    if version != "0.1.0" or os.path.exists("/bin/ps"):
        assert str(folder) in error["message"]
    assert "restart Editor" in error["hint"] or version == "0.1.0"

    running.close()
    wait_until(lambda: plugin_settings(desk.home)["version"] == __version__, "the newcomer's plugin")
    desk.plugin(key="file")
    assert newcomer.eval("1") == ["file", "1"]


def test_a_call_of_another_version_does_not_lock_the_running_one_out(desk, other):
    client, _ = desk.client(), desk.plugin(key="file")
    desk.home.command("--call", "figma_status", root=other[1])
    desk.plugin(key="file")  # Figma restarts the plugin from the files that are there
    request = client.begin("figma_eval", code="1")
    wait_until(lambda: plugin_settings(desk.home)["version"] == __version__, "the plugin to be put back")
    desk.plugin(key="file")
    assert not client.answer(request).is_error or other[0] != "0.1.0"
    assert client.eval("1") == ["file", "1"]


def test_a_client_of_the_release_that_starts_later_is_named_on_both_sides(desk, tmp_path):
    """It overwrites the plugin as it starts, and Figma then runs that one."""
    folder = released_checkout(tmp_path / "old checkout")
    current, rig = desk.client(name="Editor"), desk.rig()
    assert current.eval("1") == 1
    release = desk.client(root=folder)
    wait_until(lambda: plugin_settings(desk.home)["version"] == "0.1.0", "the release's plugin")
    rig.restart_plugin()
    assert release.eval("2") == 2
    errors = [current.error("figma_eval", code="1")]
    rig.restart_plugin()
    errors.append(release.error("figma_eval", code="1"))
    assert current.eval("3") == 3
    for error in errors:
        said = f"{error['message']} {error['hint']}"
        assert all(fact in said for fact in (f"figloop {__version__} at {ROOT}", "figloop 0.1.0", "Then restart")), said
        assert f"{folder} (process {release.process.pid}" in said or not os.path.exists("/bin/ps")


def test_the_first_server_after_an_update_writes_its_plugin(desk, other):
    desk.client(root=other[1]).close()
    desk.client().attempt("figma_status")
    assert plugin_settings(desk.home)["version"] == __version__


@pytest.mark.parametrize("change", ["edited", "unpacked", "moved", "deleted"])
def test_an_update_under_a_running_server_names_the_client_to_restart(desk, tmp_path, change):
    folder = copy_checkout(tmp_path / "checkout")
    client, _ = desk.client(root=folder, name="Editor"), desk.plugin(key="file")
    client.eval("1")
    module = update(folder) / "figloop" / "tools" / "help.py"
    module.write_text("from figloop.core.errors import newer", encoding="utf-8")
    if change == "unpacked" and os.name != "nt":
        os.utime(module, (0, 0))
    elif change == "moved":
        module.unlink()
    elif change == "deleted":
        shutil.rmtree(folder)
    error = client.error("figma_help")
    assert (error["code"], "restart Editor" in error["hint"]) == ("RESTART_NEEDED", True)
    for fact in (__version__, str(folder), "no figloop" if change == "deleted" else "9.0.0"):
        assert fact in error["message"]
    assert client.eval("1") == ["file", "1"]


def test_a_restarted_client_works_while_another_still_runs_the_code_from_before_the_update(desk, tmp_path):
    folder = copy_checkout(tmp_path / "checkout")
    stale, _ = desk.client(root=folder, name="Editor"), desk.plugin(key="file")
    restarted = desk.client(root=update(folder))
    request = restarted.begin("figma_eval", code="1")
    wait_until(lambda: plugin_settings(desk.home)["version"] == "9.0.0", "the new plugin")
    desk.plugin(key="file")
    restarted.answer(request)
    assert "restart Editor" in stale.error("figma_eval", code="1")["hint"]
    assert restarted.eval("1") == ["file", "1"] and plugin_settings(desk.home)["version"] == "9.0.0"


@pytest.mark.parametrize("ending", [ConnectionRefusedError, socket.timeout])
def test_a_port_that_is_freed_during_a_slow_refusal_is_not_busy(desk, monkeypatch, ending):
    """Windows takes seconds to refuse a connection."""
    with socket.create_server(("127.0.0.1", desk.home.port)) as dying_owner:

        def refuse_slowly(connection):
            dying_owner.close()
            time.sleep(HOLD * 1.1)
            raise ending

        monkeypatch.setenv("FIGLOOP_HOME", str(desk.home.path))
        monkeypatch.setattr(server.http.client.HTTPConnection, "connect", refuse_slowly)
        assert server.Bridge(desk.home.port).ask({})[0]["owner"]["pid"] == os.getpid()
