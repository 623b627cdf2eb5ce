"""How much one submission may hold, and the ways in which reading it stops."""

MB = 2**20

FILE_BYTES = 100 * MB  # one script or notebook, outputs included
UNPACKED_BYTES = 250 * MB  # all that is read, archives within archives included
DATA_BYTES = 20 * MB  # files that are not code; those past it are left out, and the rest is graded
ENTRIES = 5_000  # files and folders
FOLDER_DEPTH = 40
ARCHIVE_DEPTH = 5
ZIP_INDEX_BYTES = 20 * MB  # a zip's list of names, which has to be read whole, litter and all
TAR_MEMBERS = 100_000  # likewise
CLASS_INDEX_BYTES = 500 * MB
CODE_TOKENS = 500_000  # words and symbols of Python, which is what a syntax tree grows with
PARSED_BYTES = 20 * MB  # all that goes through the parser; broken code goes through it more than once
PARSE_OVERHEAD_BYTES = 400  # what starting the parser counts as
LOOK_AHEAD_BYTES = 4 * MB  # searched for the ends of open strings and brackets
CELLS = 20_000
JSON_BRACKETS = 3_000_000
NOTES = 20
NOTE_LENGTH = 300


class Unreadable(Exception):
    """One file cannot be read. The message goes after its name: "is a PDF. Hand in ..."."""


class Skipped(Unreadable):
    """We did not open a file, which may hold good work. So it must not become a zero."""


class TooLarge(Exception):
    """The submission is past a limit, so none of it is graded: a part might not be the final work."""

    @property
    def note(self) -> str:
        return f"The submission was not read: {self}. Hand in only your .py or .ipynb files."


class Budget:
    """An amount that a submission uses up."""

    def __init__(self, amount: int, excess: str) -> None:
        self.left = amount
        self._excess = excess

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise TooLarge(self._excess)
