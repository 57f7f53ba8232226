"""Edits a function through the routes of `pipeline serve`, and measures how soon its C shows each sort of edit."""

import json
import shutil
import statistics
import subprocess
import time
import urllib.request
from collections import defaultdict
from pathlib import Path
from typing import Any

from lib import pipeline, suite
from lib.process import run

LIMIT_SECONDS = 120
FUNCTIONS = 10
FEWEST_BYTES, MOST_BYTES = 300, 3000


class Client:
    def __init__(self, url: str) -> None:
        self.url = url

    def call(self, route: str, change: dict[str, str] | None = None) -> Any:
        body = json.dumps(change).encode() if change else None
        request = urllib.request.Request(f"{self.url}api/{route}", body, method="PATCH" if change else "GET")
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return json.load(answer)

    def edits(self, function: str, number: int) -> list[tuple[str, str, dict[str, str]]]:
        """One of each sort that the function has something for."""
        lines = self.call(f"{function}/stages/emit-readable-c")["lines"]
        subjects = [name["subject"] for line in lines for name in line["names"]]
        wanted = [
            ("rename a variable", "/variables/at:", {"name": f"local{number}x"}),
            ("rename a global", "data/", {"name": f"global{number}"}),
            ("rename a field", "/fields/", {"name": f"member{number}"}),
            ("retype a parameter", "/variables/parameter:1", {"text": "struct stat *status"}),
        ]
        found = [(sort, next((each for each in subjects if part in each), ""), change) for sort, part, change in wanted]
        return [("rename a function", function, {"name": f"function{number}"}),
                ("comment", f"{function}/comment", {"text": "Edited."}), *(each for each in found if each[1])]


def samples(client: Client) -> dict[str, list[tuple[float, float]]]:
    rows = [row for row in client.call("functions") if FEWEST_BYTES <= row["size"] <= MOST_BYTES]
    found = defaultdict(list)
    for number, row in enumerate(rows[::max(1, len(rows) // FUNCTIONS)][:FUNCTIONS]):
        function = f"functions/{row['entry']}"
        for sort, subject, change in client.edits(function, number):
            start = time.monotonic()
            client.call(subject, change)
            client.call(function)
            client.call(f"{function}/preview")
            shown = time.monotonic() - start
            client.call(f"{function}/stages/emit-readable-c")
            found[sort].append((shown, time.monotonic() - start))
            client.call("globals")
    return found


def measure(program: Path) -> None:
    folder = suite.fresh_folder("benchmark", "explorer")
    command: list[str | Path] = [pipeline.LAUNCHER, "serve", "-f", pipeline.DEFINITION, "--input", program]
    with subprocess.Popen([*command, "--cache", "cache"], cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            found = samples(Client(server.stdout.readline().strip()))
        finally:
            server.terminate()
    java = statistics.median(run(["java", "-version"], folder, LIMIT_SECONDS).seconds for _ in range(5))
    shutil.rmtree(folder)
    print(f"{program}: from an edit to C that shows it, and to C with the types found again; medians")
    print(f"{'':20}{'shown ms':>10}{'x java':>8}{'most ms':>9}{'settled ms':>12}")
    for sort, times in found.items():
        shown, settled = (statistics.median(column) for column in zip(*times))
        print(f"{sort:20}{shown * 1000:10.0f}{shown / java:8.1f}{max(times)[0] * 1000:9.0f}{settled * 1000:12.0f}")
