"""What the user chose for one file, and what they must be told about it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from replyguard_detector.files.limits import FileError

MAX_NOTES = 10

Option = Literal["text_column", "encoding"]


def _flag(option: Option) -> str:
    return f"--{option.replace('_', '-')}"


class OptionNeededError(FileError):
    """The file can be read once an option is given. `choices` holds an example for each likely value."""

    def __init__(
        self, cause: str, option: Option, choices: dict[str, str] | None = None, listed: str = ""
    ) -> None:
        super().__init__(" ".join(filter(None, [cause, listed, f"Choose with {_flag(option)}."])))
        self.cause, self.option, self.choices = cause, option, choices or {}


class Note(NamedTuple):
    text: str
    # The option that overrides the reader's guess.
    option: Option | None

    def __str__(self) -> str:
        return f"{self.text} If that is wrong, give {_flag(self.option)}." if self.option else self.text


@dataclass
class Reading:
    text_column: str | None = None
    encoding: str | None = None
    _notes: dict[Note, None] = field(default_factory=dict)

    def note(self, text: str, option: Option | None = None) -> None:
        """Say what was skipped or guessed."""
        self._notes[Note(text, option)] = None

    @property
    def notes(self) -> list[Note]:
        notes = list(self._notes)
        if len(notes) > MAX_NOTES:
            notes[MAX_NOTES - 1 :] = [
                Note(f"There are {len(notes) - MAX_NOTES + 1:,} more such notes.", None)
            ]
        return notes
