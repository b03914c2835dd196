"""Asking the person at the terminal. Questions go to standard error, apart from results."""

import sys
from collections.abc import Callable
from typing import TypeVar

from dkcards._errors import InputError
from dkcards.cli.output import defused, say, styled

Answer = TypeVar("Answer")


def ask(question: str, check: Callable[[str], Answer], default: str = "") -> Answer:
    """Ask until `check` takes the answer. Raises EOFError when the input ends."""
    while True:
        sys.stdout.flush()
        offer = f" [{default}]" if default else ""
        print(defused(f"{question}{offer}: "), end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        if not (line and sys.stdin.isatty()):
            print(defused(line.strip()), file=sys.stderr)
        if not line:
            raise EOFError
        try:
            return check(line.strip() or default)
        except InputError as error:
            say(styled(f"  {error}", "red"), errors=True)
