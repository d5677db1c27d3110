"""`lab.remember`: a function whose answers are kept on disk, so that none is paid for twice.

The file is JSON Lines, and is only ever added to. After a first line that names the format, a
line is one of two things. An *edition* lists the digests of what the function depended on, as
`dependencies` finds them. An *answer* has its edition's name, its input's digest and its value.

An edition holds for as long as all that it lists is unchanged. Whatever a call itself changes, such
as a log, is no part of the question, and is struck from the edition by writing that anew.
"""

import inspect
import json
import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, is_dataclass
from functools import update_wrapper
from pathlib import Path
from typing import Any

from filelock import FileLock

from lab.errors import LabError
from lab.paths import from_home
from lab.workbench.dependencies import Dependencies, Snapshot, digest

HEADER = {"format": "lab-remembered", "version": 1}
log = logging.getLogger("lab")


class _AnswerFile:
    """The file of answers, as far as it has been read. Other processes may be adding to it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._reading = threading.Lock()
        self._forget()

    def _forget(self) -> None:
        self.editions: dict[str, Snapshot] = {}
        self.answers: dict[tuple[str, str], str] = {}  # as JSON, by edition and input
        self._bytes_read = 0

    @contextmanager
    def locked(self, purpose: str) -> Iterator[None]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        lock = self.path.with_name(f".{self.path.name}.{purpose}.lock")
        with FileLock(lock):
            yield
        with suppress(OSError):
            lock.unlink()

    def refresh(self) -> None:
        """Read the lines that have been added since the last time."""
        with self._reading:
            size = self.path.stat().st_size if self.path.exists() else 0
            if size < self._bytes_read:  # it was deleted, to start afresh
                self._forget()
            if size == self._bytes_read:
                return
            with self.path.open("rb") as file:
                file.seek(self._bytes_read)
                *lines, unfinished = file.read().split(b"\n")
            if self._bytes_read == 0:
                self._require_ours(lines[0] if lines else unfinished)
            for line in lines:
                self._take(line)
                self._bytes_read += len(line) + 1

    def _require_ours(self, first_line: bytes) -> None:
        try:
            header = json.loads(first_line)
            is_ours = header["format"] == HEADER["format"]
        except (ValueError, KeyError, TypeError):
            is_ours = False
        if not is_ours:
            raise LabError(f"{self.path} is not a file that lab.remember wrote; choose another.")
        if header != HEADER:
            raise LabError(f"{self.path} has a later format; upgrade lab to open it.")

    def _take(self, line: bytes) -> None:
        # A line that a crash cut short is passed over, and its item is asked again.
        with suppress(ValueError, KeyError, TypeError):
            record = json.loads(line)
            if "depends_on" in record:
                self.editions[record["edition"]] = record["depends_on"]
            else:
                self.answers[record["edition"], record["input"]] = json.dumps(record["answer"])

    def append(self, records: list[dict[str, Any]]) -> None:
        lines = [json.dumps(record, ensure_ascii=False) for record in records]
        with self.locked("writing"), self.path.open("a+b") as file:
            if file.tell() == 0:
                lines.insert(0, json.dumps(HEADER))
            else:
                file.seek(-1, os.SEEK_END)
                if file.read(1) != b"\n":
                    lines.insert(0, "")
            file.write("".join(f"{line}\n" for line in lines).encode(errors="backslashreplace"))
            file.flush()
            os.fsync(file.fileno())


class Remembered:
    """What `lab.remember` gives. It is called as its function is."""

    has_hidden_state = True  # so that the store of finished work keeps nothing made with it

    def __init__(self, function: Callable[..., Any], path: Path, version: str | None) -> None:
        update_wrapper(self, function, updated=())
        self._function = function
        self._version = version
        self._dependencies = Dependencies(function)
        self._file = _AnswerFile(path)
        self._file.refresh()
        self._has_warned_of_batches = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Remembered, (self._function, self._file.path, self._version)

    def __deepcopy__(self, memo: object) -> "Remembered":
        return self

    def __call__(self, *inputs: Any, **options: Any) -> Any:
        question = self._digest_of(inputs, options)
        known = self._recalled(question, self._snapshot())
        if known is None:
            with self._file.locked(question):  # another worker may be asking just this
                known = self._recalled(question, self._snapshot())
                known = known or self._ask(question, inputs, options)
        return json.loads(known)

    def _digest_of(self, inputs: tuple[Any, ...], options: dict[str, Any]) -> str:
        """Return the same digest however the arguments are passed."""
        try:
            arguments = inspect.signature(self._function).bind(*inputs, **options)
        except ValueError:  # a built-in function may not tell its parameters
            return digest([inputs, sorted(options.items())])
        arguments.apply_defaults()
        return digest([arguments.args, sorted(arguments.kwargs.items())])

    def _snapshot(self) -> Snapshot:
        if self._version is not None:
            return {"version": digest(self._version)}
        return self._dependencies.snapshot()

    def _editions_that_hold(self, now: Snapshot) -> list[str]:
        editions = list(self._file.editions.items())
        return [name for name, depends_on in editions if depends_on.items() <= now.items()]

    def _recalled(self, question: str, now: Snapshot) -> str | None:
        """Return the kept answer as JSON, or None if there is none."""
        self._file.refresh()
        for edition in self._editions_that_hold(now):
            if (edition, question) in self._file.answers:
                return self._file.answers[edition, question]
        return None

    def _ask(self, question: str, inputs: tuple[Any, ...], options: dict[str, Any]) -> str:
        """Call the function, and keep its answer. A failure is not kept."""
        self._warn_of_batches(inputs)
        before = self._snapshot()
        edition = next(iter(self._editions_that_hold(before)), None)
        if edition is None:
            self._say_what_changed(before)
        listed = self._file.editions.get(edition or "", before)

        answers = []
        try:
            text = _as_json(self._function(*inputs, **options))
            answers.append({"input": question, "answer": json.loads(text)})
        finally:
            after = self._snapshot()
            unchanged = {path: value for path, value in listed.items() if after.get(path) == value}
            is_new = edition is None or unchanged != listed
            edition = edition or digest(unchanged)
            records = [{"depends_on": unchanged}] * is_new + answers
            if records:
                self._file.append([{"edition": edition} | record for record in records])
        return text

    def _say_what_changed(self, now: Snapshot) -> None:
        if self._file.answers:
            latest, _ = next(reversed(self._file.answers))
            listed = self._file.editions.get(latest, {})
            changed = [path for path, value in listed.items() if now.get(path) != value]
            names = ", ".join(path.removeprefix("the function.") for path in changed[:3])
            log.warning(
                "The answers in %s are not used, since this has changed: %s.",
                self._file.path,
                names,
            )

    def _warn_of_batches(self, inputs: tuple[Any, ...]) -> None:
        is_batch = any(getattr(value, "ndim", 0) == 2 and len(value) > 1 for value in inputs)
        if is_batch and not self._has_warned_of_batches:
            self._has_warned_of_batches = True
            log.warning(
                "This function is given a whole table, so nothing is kept until it returns. To "
                "keep each answer, remember a function of one item, and call that for each."
            )


def _as_json(answer: object) -> str:
    """Write an answer as JSON, or refuse one that would come back as something else."""

    def plain(value: Any) -> Any:
        if is_dataclass(value) and not isinstance(value, type):
            value = asdict(value)
        if hasattr(value, "tolist") and not hasattr(value, "iloc"):
            value = value.tolist()
        if isinstance(value, dict) and all(isinstance(key, str) for key in value):
            return {key: plain(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return list(map(plain, value))
        if value is None or isinstance(value, str | int | float):
            return value
        raise LabError(
            f"lab.remember cannot keep a {type(value).__name__} like this one. Have the function "
            "return a text, a number, a list, or a dict whose keys are texts."
        )

    return json.dumps(plain(answer))


def remember(
    function: Callable[..., Any], path: str | Path, *, version: str | None = None
) -> Callable[..., Any]:
    """Keep each of a function's answers on disk as it arrives, and never ask for it twice.

    An answer is used again only for the same input, and only while the function is the same: its
    code, the values that it names (such as a prompt, or a small file), and those of your functions
    that it calls. Otherwise it is asked again, and a note says what changed. The old answers stay
    in the file, and are used again if the change is undone.

    Parameters
    ----------
    function
        It answers with a text, a number, a list, a dict or None. An error that it raises is not
        kept, so the next run asks for just that item and those after it.
    path
        A JSON Lines file, which holds the answers but not the inputs. Workers may share it.
    version
        If given, the function counts as the same for as long as this text is, whatever its code.

    Returns
    -------
    function
        It takes the same arguments. Its answers come through JSON, so a tuple becomes a list.

    Examples
    --------
    >>> def shout(text):
    ...     print("asked")
    ...     return text.upper()
    >>> ask = lab.remember(shout, "answers.jsonl")
    >>> ask("tea"), ask("tea")
    asked
    ('TEA', 'TEA')
    """
    if not callable(function) or isinstance(function, type):
        raise LabError("lab.remember needs a function, such as one that asks about one item.")
    return Remembered(function, Path(from_home(path)).absolute(), version)
