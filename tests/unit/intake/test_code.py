"""Broken statements cost only themselves, and the Python within magics is kept."""

import pytest

from logitlab.portable.reading import limits
from logitlab.portable.reading.model import Upload
from tests.helpers.files import cell, notebook
from tests.helpers.intake import (
    HALF,
    IMPORT,
    SCRIPT,
    TWICE,
    WRONG_HALF,
    broken,
    cells,
    code,
    parse_upload,
    parsed,
    paths,
)

COLAB = "# Commented out IPython magic to ensure Python compatibility.\n"

FAULTS = {  # a faulty statement: the name that it defines, and the line at fault within it
    "def f(z)\n    return z": ("f", 1),
    "def f(z):\n    return (1 +\n": ("f", 2),
    "def f(z):\n    return 'a": ("f", 2),
    'def f(z):\n    """Open\n    return z': ("f", 2),
    'def f(z):\n    """\nAt the margin.\n"""\n    return z +': ("f", 5),
    "def f(z):\n    # to do": ("f", 1),
    "def f(z):\n    a = 1\n      return a": ("f", 3),
    "def f(z):\n    a = 1\n  return a": ("f", 3),
    "def f(z, z):\n    return z": ("f", 1),
    "def f(z):\n    print z": ("f", 2),
    "def f(z):\n    return “z”": ("f", 2),
    "@cache\ndef f(z:\n    return z": ("f", 2),
    "Def f(z):\n    return z": ("f", 1),
    "class Model:\n    def fit(self)\n        pass": ("Model", 2),
    "rate = [1,\n    2": ("rate", 1),
    "rate = 1 + \\": ("rate", 1),
    "print(half(1)": (None, 1),
    ")": (None, 1),
    "'''": (None, 1),
    '"""': (None, 1),
    "return 3": (None, 1),
    "break": (None, 1),
    "await main()": (None, 1),
    "Here's my answer (I think": (None, 1),
    "```python": (None, 1),
    "try:\n    x = 1": (None, 2),
    "x = " + "(" * 500 + ")" * 500: ("x", 1),
    "x = " + "1 + " * 30_000 + "1": ("x", 1),
    '"""Text with $\\underline{x}$:\n\ndef half(x):\n    return x\n"""': (None, None),
    "def f(z):\n<<<<<<< HEAD\n    return 1\n=======\n    return 2\n>>>>>>> main": ("f", 2),
    "<<<<<<< HEAD\ndef f(z):\n    return 1\n=======\ndef f(z):\n    return 2\n>>>>>>> main": ("f", 1),
}


@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault[:30])
def test_a_fault_costs_only_its_own_statement(fault, place):
    good = [IMPORT, HALF, TWICE]
    above = "".join(good[:place])
    submission = parsed(f"{above}{fault}\n{''.join(good[place:])}")
    name, line = FAULTS[fault]
    [(defines, error_line)] = broken(submission)
    assert code(submission) == code(SCRIPT)
    assert defines == name
    assert line is None or error_line == above.count("\n") + line


def test_tabs_that_read_in_two_ways_are_noted():
    submission = parsed("def f(x):\n    for y in x:\n        x += y\n\treturn x")
    assert code(submission) == code("def f(x):\n    for y in x:\n        x += y\n    return x")
    assert submission.notes == ["lab.py mixes tabs with spaces, and is ambiguous. A tab was read as 4 spaces."]


def test_a_stray_indent_spares_the_statement_above():
    submission = parsed(f"{IMPORT}  x = 1\n{HALF} def f(z):\n    return z\n{TWICE}")
    assert (code(submission), broken(submission)) == (code(SCRIPT), [("x", 2), ("f", 8)])


def test_sound_statements_with_lines_at_the_margin_stay_whole_beside_a_fault():
    sound = (
        f"{SCRIPT}'''\n{WRONG_HALF}'''\nW = [\n1,\n2,\n]\nz = 1 + \\\n2\n"
        "@a(\nb)\n@c\ndef g():\n# note\n    pass\n"
        "if W:\n    pass\nelse:\n    pass\nmatch W:\n    case [1]:\n        pass\n"
    )
    assert code(parsed("oops oops\n" + sound)) == code(sound)


def test_an_open_docstring_does_not_turn_an_exports_code_into_text():
    text = f'def f(z):\n    """Open\n\n"""# Part 2\n\nSome text.\n"""\n\n{SCRIPT}\n"""# The end"""\n'
    assert set(code(SCRIPT)) <= set(code(parsed(text)))


def test_a_note_gives_the_file_cell_and_line():
    text = notebook(cell("# Title", "markdown"), "%%time\n\nx = 1\nif x:\ny = 2\ndef f(z)\n    pass")
    assert parsed(text, "a.ipynb").notes == [
        "a.ipynb, cell 2, line 6: expected ':'. `f` was skipped.",
        "a.ipynb, cell 2, line 4: expected an indented block after 'if' statement on line 4. "
        "That statement was skipped.",
    ]


def test_notes_are_capped_and_printable():
    notes = parsed("some stray words\n" * 100 + "def f(:", "\x1b[2J" + "a" * 900 + ".py").notes
    assert len(notes) == limits.NOTES
    assert "`f` was skipped" in notes[0]
    assert all(len(note) <= limits.NOTE_LENGTH and note.isprintable() for note in notes)


@pytest.mark.parametrize(
    "line",
    [
        *("%matplotlib inline", "!echo don't (", "pip install numpy", "math.exp?", "??half", "%%time"),
        *("!pip install a \\\n    b", "%timeit half(1)", "get_ipython().system('ls')", "\n\n%%capture out"),
        *("# a title\n%%time", "%%capture\n%%time"),
    ],
)
@pytest.mark.parametrize("name", ["lab.py", "lab.ipynb"])
def test_magics_are_read_and_lines_keep_their_numbers(line, name):
    text = f"{line}\n{SCRIPT}"
    submission = parsed(notebook(text) if name.endswith("nb") else text, name)
    [only] = cells(submission)
    assert (code(submission), submission.notes, only.text) == (code(SCRIPT), [], text)
    assert text.split("\n")[only.statements[-1].lineno - 1] == "def twice(x):"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (
            "def f(x):\n    !ls\n    %time y = x\n    return y",
            "def f(x):\n    __ipython__.system('ls')\n    y = x\n    return y",
        ),
        (
            "try:\n    import a\nexcept OSError:\n    %pip install a",
            "try:\n import a\nexcept OSError:\n __ipython__.run_line_magic('pip', 'install a')",
        ),
        ("y = %time 1 + 2\nfiles = !ls", "y = 1 + 2\nfiles = __ipython__.system('ls')"),
        ("!ls\ns = '''\n!keep\n%this'''\nt = (5\n% 2)", "s = '\\n!keep\\n%this'\nt = 5 % 2"),
        (f"get_ipython().run_cell_magic('time', '', {HALF!r})", HALF),
        (COLAB + "# %%time\n# def f():\n# \n#     return 1\n\n# def g(): pass", "def f():\n    return 1"),
        (COLAB + "# %%bash\n# x=1\n\ny = 2", "y = 2"),
        (COLAB + "# %matplotlib inline\n# x = 1\ny = 2", "y = 2"),
        (COLAB + "def f(x):\n    return (x\n#         % 2)", "def f(x):\n    return x % 2"),
    ],
)
def test_the_python_within_magics_and_exports_is_kept(typed, meant):
    submission = parsed(typed)
    assert (code(submission), submission.notes) == (code(meant), [])


def test_a_fault_within_an_exported_cell_is_reported():
    assert broken(parsed("\nget_ipython().run_cell_magic('time', '', '\\n\\ndef f(:')")) == [("f", 2)]


@pytest.mark.parametrize("magic", ["bash", "html", "script false", "timeit", "unheard_of"])
def test_a_cell_that_defines_nothing_in_jupyter_displaces_nothing(magic):
    submission = parsed(notebook(SCRIPT, f"%%{magic}\n{WRONG_HALF}ls -l /"), "a.ipynb")
    assert (code(submission), submission.notes) == (code(SCRIPT), [])


def test_writefile_makes_files():
    text = notebook(
        *(f"%%writefile util.py\n{WRONG_HALF}", f"%%writefile /content/util.py\n{HALF}"),
        *(f"%%writefile -a 'util.py'\n{TWICE}", "%%writefile ../../x.csv\n1,2\n", "import util"),
        f"%%writefile _checks/run.py\n{WRONG_HALF}",
    )
    submission = parsed(text, "lab/a.ipynb")
    assert paths(submission) == ["lab/a.ipynb", "lab/util.py"]
    assert code(submission) == code("import util\n" + HALF + TWICE)


@pytest.mark.parametrize(
    "export",
    [
        COLAB + "# %%writefile util.py\n" + "".join(f"# {line}\n" for line in HALF.splitlines()),
        f"get_ipython().run_cell_magic('writefile', 'util.py', {HALF!r})\n",
    ],
)
def test_writefile_survives_an_export(export):
    submission = parsed(export)
    assert (paths(submission), code(submission)) == (["lab.py", "util.py"], code(HALF))


@pytest.mark.parametrize("kind", ["raw", "markdown"])
def test_a_retyped_cell_is_read_when_no_code_cell_has_it(kind):
    text = notebook(cell(IMPORT, kind), cell(f"Here's mine:\n{HALF}print(1)", kind), TWICE)
    submission = parsed(text, "a.ipynb")
    assert code(submission) == code(SCRIPT)
    assert submission.notes[1].startswith(f"a.ipynb, cell 2 is a {kind} cell")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.ipynb": notebook(HALF, cell(WRONG_HALF, "raw"))}, HALF),
        ({"a.ipynb": notebook("def half(:", cell(WRONG_HALF, "raw"))}, ""),
        ({"a.ipynb": notebook(cell(WRONG_HALF, "markdown")), "b.py": HALF}, HALF),
        ({"a.ipynb": notebook(cell(f"For example:\n```python\n{WRONG_HALF}```", "markdown"))}, ""),
        ({"a.ipynb": notebook(cell(HALF, "raw")), "b.py": "def half(x): pass"}, HALF + "def half(x): pass"),
    ],
)
def test_text_cells_never_displace_code(files, expected):
    assert code(parse_upload(Upload({name: text.encode() for name, text in files.items()}))) == code(expected)
