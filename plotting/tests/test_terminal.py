"""What `showerbench` is like in a terminal: its tables, its colours, its help and completion."""

import json
import os
import pty
import re
import shlex
import shutil
import subprocess
from contextlib import suppress

import pytest

from programs import PROGRAMS, ROOT, make_year, needs_harness, run

pytestmark = needs_harness

SHIPPED = ROOT / "results"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terminal")
    make_year(folder / "results", 2, 2, 12)
    return folder


def on_terminal(folder, *arguments, **variables):
    reader, terminal = pty.openpty()
    environment = {"PATH": os.environ["PATH"], "TERM": "xterm"} | variables
    command = [PROGRAMS / "showerbench", *arguments]
    output = b""
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=terminal, stderr=terminal):
        os.close(terminal)
        with suppress(OSError):
            while block := os.read(reader, 65536):
                output += block
    os.close(reader)
    return output.decode()


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["show", SHIPPED], 0),
        (["check", SHIPPED, "--max-age=inf"], 0),
        (["list", "--system=h100"], 0),
        (["check", "--all"], 1),
        (["history", "--all"], 0),
        (["versus", "node-1", "node-2"], 0),
        (["--help"], 0),
    ],
)
def test_output_fits_100_columns_and_has_no_colour_in_a_pipe(folder, arguments, status):
    output = run(folder, "showerbench", *arguments, status=status)
    assert 60 < max(map(len, output.splitlines())) <= 100
    assert "\033" not in output


def test_a_terminal_gets_colour_unless_that_is_refused(folder):
    coloured = on_terminal(folder, "check", "--all")
    for painted in ("\033[1;31mfailed\033[0m", "\033[32midentical\033[0m"):
        assert painted in coloured
    plain = on_terminal(folder, "check", "--all", NO_COLOR="1")
    colours = re.compile("\033\\[[\\d;]*m")
    assert not colours.search(plain)
    assert colours.sub("", coloured).split("case ", 1)[1] == plain.split("case ", 1)[1]


def test_work_in_steps_tells_the_time_left(folder):
    told = on_terminal(folder, "prune", "results", "--keep=1", "--dry-run")
    assert re.search(r"\[1/2\] node-1 \(\d+ s left\)", told)


def test_filters_choose_stored_cases_and_a_misspelt_one_is_refused(folder):
    def chosen(*arguments, status=0):
        found = json.loads(run(folder, "showerbench", *arguments, "--json", status=status))
        return {each["mode"] for each in found.get("systems", [found])[0]["cases"]}

    for command in ("show", "check", "history"):
        assert chosen(command, "results/node-1", "--filter=*/g4") == {"g4"}
        run(folder, "showerbench", command, "results/node-1", "--filter=*/g5", status=2)
    assert chosen("check", "results/node-1", "--filter=*/cpu+g4", status=1) == {"cpu+g4"}


def test_show_says_when_a_speedup_is_over_single_precision(folder):
    output = run(folder, "showerbench", "show", "results", "--filter=*00*/gpu")
    assert re.findall(r"(gpu\S*) +\* ", output) == ["gpu,single"]
    assert "* Over cpu mode in single precision." in output


def test_help_groups_the_commands_and_each_example_has_real_options(folder):
    text = run(folder, "showerbench", "--help")
    assert "\nJudging:\n  nightly " in text
    commands = run(folder, "showerbench", "--complete", "").split()
    examples = [shlex.split(line)[1:] for line in re.findall(r"^ +(showerbench .*)", text, re.M)]
    assert [example[0] for example in examples] == commands
    for example in examples:
        words = example[: 2 if example[0] in ("system", "import") else 1]
        own = run(folder, "showerbench", *words, "--help")
        assert f"Example:\n  showerbench {example[0]}" in own
        assert all(re.search(f"[ ,]{word}\\b", own) for word in example if word.startswith("-"))


COMPLETIONS = [
    (["ver"], ["versus"]),
    (["system", ""], ["detect"]),
    (["prune", "results", "--k"], ["--keep"]),
    (["run", "--resume", "--suite", ""], ["quick", "full"]),
    (["versus", "h100", "no"], ["node-1", "node-2"]),
    (["tune", "cms2018/gpu+"], ["cms2018/gpu+sync", "cms2018/gpu+g4"]),
    (["show", "res"], []),
]

# Each sets what the shell would, and prints what the script hands back.
SHELLS = {
    "bash": 'source <(showerbench completion bash); COMP_WORDS=(showerbench "$@"); COMP_CWORD=$#;'
    ' _showerbench showerbench; echo "${COMPREPLY[@]}"',
    "zsh": "compdef() {}; _files() {}; compadd() { echo ${(P)2} };"
    ' source <(showerbench completion zsh); words=(showerbench "$@"); CURRENT=$#words;'
    " _showerbench",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_completion(folder, shell, monkeypatch):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is absent")
    monkeypatch.setenv("PATH", str(PROGRAMS), prepend=":")
    hostile = folder / "results/node-$(date)"
    hostile.symlink_to("node-1")
    try:
        for words, expected in COMPLETIONS:
            command = [shell, "-c", SHELLS[shell], shell, *words]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
            assert done.stdout.split() == expected, done.stderr
    finally:
        hostile.unlink()
