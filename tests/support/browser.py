"""Headless Chromium, driven through its debugging pipe. It is kept from the network."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from itertools import count

import pytest

from tests.support.waiting import wait_for


class Tab:
    def __init__(self, process):
        self._process, self._ids, self._session = process, count(1), {}
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)

    def call(self, method, **params):
        message = {"id": next(self._ids), "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while True:
            data = bytearray()
            while (byte := self._process.stdout.read(1)) != b"\0":
                assert byte, "Chromium ended"
                data += byte
            if (reply := json.loads(data)).get("id") == message["id"]:
                return reply.get("result", {})

    def run(self, script):
        """The value of a JavaScript expression, once its promise is kept."""
        reply = self.call("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply.get("result", {}).get("value")

    def open(self, path):
        self.call("Page.navigate", url=path.as_uri())
        wait_for(lambda: self.run("location.protocol + document.readyState") == "file:complete", "the page")


@contextmanager
def chromium(profile):
    program = shutil.which("chromium")
    if not program or sys.platform != "linux":
        pytest.skip("needs Debian's chromium")
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--remote-debugging-pipe"]
    flags += ["--allow-file-access-from-files", "--disable-background-networking", "--no-proxy-server"]
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1366,900", f"--user-data-dir={profile}"]
    # It talks on descriptors 3 and 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *flags]
    environment = os.environ | {"HOME": str(profile)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as process:
        try:
            yield Tab(process)
        finally:
            process.terminate()
