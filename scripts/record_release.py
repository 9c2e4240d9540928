#!/usr/bin/env python3
"""Records a release in tests/releases/COMMIT, for the tests that later code must pass.

The release itself runs tests/releases/scenario. This script keeps the database and the backup that
it makes, its views and exports, and the names in its interface. It needs Python 3.11, and the
system's PostgreSQL should be the oldest that termbase supports, so that all can load the dump.
"""

import argparse
import gzip
import http.client
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import tomllib
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

PROJECT = Path(__file__).resolve().parent.parent
RELEASES = PROJECT / "tests" / "releases"
SCENARIO = RELEASES / "scenario"
QUESTIONS = tomllib.loads((SCENARIO / "questions.toml").read_text())
# The database holds the paths and the machine of its files, so both are the same for everyone.
FOLDER = Path("/tmp/termbase-scenario")
MACHINE = "library"
EXPORTS = {
    "tbx": "tbx",
    "tbx2008": "2008.tbx",
    "skos": "ttl",
    "csv": "csv",
    "xlsx": "xlsx",
    "json": "json",
}


class Release:
    """A release's binary, with a private cluster of its own."""

    def __init__(self, binary: Path, home: Path) -> None:
        self.binary = binary
        self.environment = {
            "PATH": os.environ["PATH"],
            "TERMBASE_HOME": str(home),
            "TERMBASE_MACHINE": MACHINE,
            "TZ": "UTC",
            "PGTZ": "UTC",
        }

    def run(self, line: str, *more: str) -> str:
        command = [str(self.binary), *shlex.split(line), *more]
        done = subprocess.run(
            command, check=False, cwd=FOLDER, env=self.environment, capture_output=True, text=True
        )
        # The scenario has a damaged file, which gives the status 3.
        if done.returncode not in (0, 3):
            raise SystemExit(f"{shlex.join(command)}\n{done.stderr}")
        return done.stdout

    def rows(self, sql: str) -> list[dict[str, Any]]:
        lines = self.run("db psql -XAtc", f"SELECT to_json(q) FROM ({sql}) q").splitlines()
        return [json.loads(line) for line in lines]

    def pairs(self, sql: str) -> dict[str, Any]:
        return {row["name"]: row["value"] for row in self.rows(f"{sql} ORDER BY 1")}


def git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=PROJECT, text=True).strip()


def build(commit: str, work: Path) -> Path:
    git("archive", "--output", str(work / "source.tar"), commit)
    shutil.unpack_archive(work / "source.tar", work / "source")
    command = ["cargo", "build", "--locked", "--no-default-features", "--target-dir", "../target"]
    subprocess.run(command, cwd=work / "source", check=True)
    return work / "target" / "debug" / "termbase"


def commands(release: Release, command: str = "") -> dict[str, list[str]]:
    """Each command with its flags. One that takes a value has each choice, or else an ellipsis."""
    text = release.run(command, "--help")
    flags = []
    for block in re.split(r"^(?= {2}-\w| {6}--| {2}[<\[]|\S)", text, flags=re.MULTILINE):
        flag = re.match(r" +(?:(-\w), )?(--[\w-]+)( <)?", block)
        if not flag:
            continue
        names = [name for name in flag.group(1, 2) if name]
        for aliases in re.findall(r"\[alias(?:es)?:([^]]*)]", block):
            names += re.findall(r"--[\w-]+", aliases)
        choices = re.findall(r"^ +- ([\w-]+)(?::|$)", block, flags=re.MULTILINE)
        for listed in re.findall(r"\[possible\s+values:([^]]*)]", block):
            choices += re.findall(r"[\w-]+", listed)
        values = [f" {value}" for value in choices or ["..."]] if flag[3] else [""]
        flags += [name + value for name in names for value in values]
    found = {command: flags}
    section = text.partition("\nCommands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"^  ([\w-]+)", section, flags=re.MULTILINE):
        if name != "help":
            found |= commands(release, f"{command} {name}".strip())
    # Every command takes the general flags, which are listed once.
    for name in found if not command else []:
        found[name] = [flag for flag in found[name] if not name or flag not in flags]
    return found


def fields(value: object, path: str = "") -> set[str]:
    """The path of every field in a JSON value."""
    if isinstance(value, dict):
        inner = (fields(item, f"{path}.{key}") | {f"{path}.{key}"} for key, item in value.items())
        return set().union(*inner)
    if isinstance(value, list):
        return set().union(*(fields(item, path) for item in value))
    return set()


def routes(release: Release, commit: str, secret: str) -> dict[str, list[str]]:
    """Each request, with the type and the fields of its answer."""
    asked = [urlsplit(request.split()[1]).path for request in QUESTIONS["requests"]]
    source = git("grep", "-h", r"\.route(", commit, "--", "*.rs")
    for route in re.findall(r'\.route\("([^"]*)"', source):
        if not any(re.fullmatch(re.sub(r"{.*?}", ".+", route), path) for path in asked):
            raise SystemExit(f"add a request for {route} to questions.toml")

    command = [str(release.binary), "serve", "--quiet", "--sign-in", "--listen", "127.0.0.1:0"]
    server = subprocess.Popen(command, env=release.environment, stdout=subprocess.PIPE, text=True)
    found, headers = {}, {"content-type": "application/json"}
    try:
        assert server.stdout
        connection = http.client.HTTPConnection(urlsplit(server.stdout.readline()).netloc)
        for request in QUESTIONS["requests"]:
            method, path, *body = request.replace("SECRET", secret).split(" ", 2)
            connection.request(method, path, "".join(body).encode(), headers)
            reply = connection.getresponse()
            content, kind = reply.read(), reply.headers.get_content_type()
            if reply.status != 200:
                raise SystemExit(f"{request}\n{content!r}")
            headers.setdefault("cookie", reply.headers.get("set-cookie", "").partition(";")[0])
            names = fields(json.loads(content)) if kind == "application/json" else set()
            found[request] = [kind, *sorted(names)]
    finally:
        server.terminate()
        server.wait()
    return found


def catalogue(release: Release) -> dict[str, Any]:
    return {
        "migrations": release.pairs(
            """SELECT version AS name, encode(checksum, 'hex') AS value
            FROM termbase_data.migrations"""
        ),
        "views": release.pairs(
            """SELECT relname AS name, ARRAY(
                SELECT attname || ' ' || format_type(atttypid, atttypmod) FROM pg_attribute
                WHERE attrelid = c.oid AND attnum > 0 ORDER BY attnum) AS value
            FROM pg_class c WHERE relnamespace = 'termbase'::regnamespace"""
        ),
        "functions": release.pairs(
            """SELECT proname AS name,
                ARRAY[pg_get_function_arguments(oid), pg_get_function_result(oid)] AS value
            FROM pg_proc WHERE pronamespace = 'termbase'::regnamespace"""
        ),
    }


def listings(release: Release) -> dict[str, list[str]]:
    lines = [f"{line} --corpus bees" for line in QUESTIONS["listings"]]
    return {it: release.run(it, "--output", "tsv").partition("\n")[0].split("\t") for it in lines}


def answers(release: Release, views: list[str], out: Path) -> dict[str, Any]:
    queries = [f"SELECT * FROM termbase.{view}" for view in views] + QUESTIONS["queries"]
    found: dict[str, Any] = {
        "queries": {sql: release.rows(sql) for sql in queries},
        "commands": {
            line: json.loads(release.run(line, "--output", "json"))
            for line in QUESTIONS["commands"]
        },
        "exports": {},
        "logins": json.loads(release.run("db user list --output json")),
        "users_views": {"public.shelf_list": release.rows("TABLE public.shelf_list")},
    }
    for sql, rows in found["queries"].items():
        if not rows:
            raise SystemExit(f"add a step to steps.txt that gives a row to: {sql}")
    (out / "exports").mkdir()
    for corpus, flags in [("bees", " --examples"), ("pumps", "")]:
        for name, extension in EXPORTS.items():
            line, file = f"export --corpus {corpus} --to {name}{flags}", f"{corpus}.{extension}"
            release.run(line, str(out / "exports" / file))
            found["exports"][file] = line
    return found


def dump(release: Release) -> str:
    """The whole database as SQL that needs no psql."""
    folder = release.rows("SELECT setting FROM pg_config WHERE name = 'BINDIR'")[0]["setting"]
    flags = ["--inserts", "--no-owner", "--no-toast-compression"]
    command = [f"{folder}/pg_dump", *flags, release.run("db url").strip()]
    sql = subprocess.check_output(command, env=release.environment, text=True)
    return re.sub(r"^(\\(un)?restrict|-- Dumped) .*\n", "", sql, flags=re.MULTILINE)


def record(release: Release, commit: str, out: Path) -> None:
    for line in (SCENARIO / "steps.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            release.run(line)
    secret = json.loads(release.run("credentials add orchard --output json"))[0]["secret"]
    interface = {"commands": commands(release), "routes": routes(release, commit, secret)}
    interface |= catalogue(release) | {"listings": listings(release)}
    given = answers(release, list(interface["views"]), out) | {"secret": secret}
    release.run("db backup", str(out / "terms.backup"))
    (out / "terms.backup").chmod(0o644)
    for name, text in [("database.sql", dump(release)), ("answers.json", json.dumps(given))]:
        (out / f"{name}.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    (out / "interface.json").write_text(json.dumps(interface, indent=1) + "\n")
    (out / "corrections.txt").touch()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", help="the release")
    parser.add_argument("--binary", type=Path, help="a build of it [default: build one]")
    arguments = parser.parse_args()
    commit = git("rev-parse", "--short=7", f"{arguments.commit}^{{commit}}")
    if (RELEASES / commit).exists():
        raise SystemExit(f"{commit} is recorded already; delete its folder to record it again")
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        binary = arguments.binary.resolve() if arguments.binary else build(commit, work)
        release = Release(binary, work / "home")
        (work / "out").mkdir()
        shutil.copytree(SCENARIO, FOLDER)
        try:
            record(release, commit, work / "out")
        finally:
            release.run("db stop")
            shutil.rmtree(FOLDER)
        shutil.copytree(work / "out", RELEASES / commit)


if __name__ == "__main__":
    main()
