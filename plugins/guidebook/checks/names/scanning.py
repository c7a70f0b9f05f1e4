"""Find the names in one file of a program. The file is searched as text, and never run."""

import posixpath
import re

from msgspec import Struct

from guidebook.checks.names.kinds import LONGEST, squeezed
from guidebook.support.text import decode

# Marks the part of a string that is only known at run time: `"pump.%s.size"` becomes `pump.*.size`.
HOLE = "*"

_DOUBLE = r'"(?:[^"\\\n]++|\\.)*+"?'
_SINGLE = r"'(?:[^'\\\n]++|\\.)*+'"
# Slashes that go on a URL or a path, as in the text of JSX, start no comment.
_SLASHES = r"/(?<!:/)/.*|/(?<!\w/)\*(?s:.*?)(?:\*/|\Z)"
# JavaScript's regex literal, which may contain quotes and slashes. A `/` after an operand is a division.
_REGEX = (
    r"(?:(?<=[(,=:?!&|\[;{])|(?<=[(,=:?!&|\[;{>] )|(?<=return )|(?<=  ))"
    r"/(?! )(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}+\]|[^/\\\n\[]){1,500}+/"
)
# JavaScript's template literal, which may have another one inside `${}`.
_TEMPLATE = r"`(?:[^`$]++|\$\{(?:[^`{}]++|`[^`]*+`){0,50}+\}|\$)*+`?"
# The raw strings of C++, C# and Rust, in which a backslash escapes nothing.
_RAW = r'"(?<=R")\((?s:.*?)(?:\)"|\Z)|"(?<=[@r]")[^"]*+"|"(?<=r#")(?s:.*?)(?:"(?=#)|\Z)'
_TRIPLE = r'"""(?s:.*?)(?:"""|\Z)'
# For each file extension: a pattern that matches the language's comments and string literals.
_TOKENS = {
    suffix: re.compile(f"({pattern})")
    for suffixes, pattern in {
        ".go .php": rf"{_SLASHES}|{_DOUBLE}|`[^`]*+`?|{_SINGLE}",
        ".js .jsx .mjs .ts .tsx": rf"{_SLASHES}|{_REGEX}|{_DOUBLE}|{_TEMPLATE}|{_SINGLE}",
        ".rs .c .h .cc .cpp .hpp .cu .java .kt .scala .cs .swift": (
            rf"{_SLASHES}|{_TRIPLE}|{_RAW}|{_DOUBLE}|'\\?.'"
        ),
        ".py .rb": rf"#.*|{_TRIPLE}|'''(?s:.*?)(?:'''|\Z)|{_DOUBLE}|{_SINGLE}",
    }.items()
    for suffix in suffixes.split()
}
# Scripts and data files. They mention other programs' names too, so their words do not count as definitions.
_SCRIPT_OR_DATA = re.compile(r"(?i)\.(?:(?:ba)?sh|mk|ya?ml|json|toml|tpl|proto)$|^(?:make|docker)file")
# Matches a comment, or else a quoted text as group 1, since a `#` in that starts none.
_LINE_COMMENT = re.compile(r"""(?m)("[^"\n]*+"|(?<!\w)'[^'\n]*+')|(?:^|[ \t])(?:#|// |-- ).*""")
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*+(?://|/?\*|#(?!\{)).*")
_ADJACENT_STRINGS = re.compile(r'"([\w./-]++)"\s++"([\w./-]++)"')
# Ruby's heredocs, and its texts such as `%w[a b]`.
_RUBY_TEXT = re.compile(r"""(?s)<<[~-]["']?([A-Z_]++).*?(?:\n[ \t]*+\1\b|\Z)|%[wWqQi][(\[{][^)\]}]*+""")
_TEMPLATE_COMMENT = re.compile(r"\{\{-? ?/\*(?s:.*?)(?:\*/|\Z)")
_RUST_TESTS = re.compile(r"(?ms)^#\[cfg\(test\)\]\s*mod \w+ \{.*?(?:^\}|\Z)")
_PLACEHOLDER = re.compile(r"%(?:\[\d\])?[svdq]|[$#]?\{[\w.]{0,60}\}")
_WORD = re.compile(r"[\w./*-]{2,}", re.ASCII)
_TERM = r"""(?:"[^"\s]*+"|'[^'\s]*+'|[A-Za-z_][\w.]*+)"""
_SUM = re.compile(rf"(?<![\w.]){_TERM}(?:\s*+\+\s*+{_TERM})++")
_CONSTANT = re.compile(
    rf"(?m)^[ \t]*+(?:[a-z]++ ){{0,4}}(?:String )?(\w++)(?::? ++[\w.&]++)? *+:?= *+"
    rf"({_TERM}(?:\s*+\+\s*+{_TERM})*+);?[ \t]*+$"
)
_ALIAS = re.compile(r"\n(?:\t|const |var )?([A-Z]\w++) ++= ([A-Za-z][\w.]*+)(?=[ \r]*+\n)")
_PREFIX_TEST = re.compile(
    r"(?:(?:Has|Cut|Trim)Prefix\([^,\n]{1,80}+, *+|\.(?:starts?_?[wW]ith\??|(?:strip_|remove)prefix)\()"
    rf"({_TERM}(?: *+\+ *+{_TERM})*+)\)"
)
_FORMATTED = re.compile(rf'Sprintf\("([^"\s]*+)"((?:, *+{_TERM})++)\)')
_INTERPOLATED = re.compile(r"""["'`]([\w./$#-]*+\{[\w.]++\}[\w./${}#-]*+)["'`]""")
_FLAG = re.compile(
    r"(?:\.(?:Bool|String|U?[Ii]nt|Float|Duration|Var|Func|Text|IP|Count)\w*+\((?:[&\w.()\[\]]++, *+)?"
    r"""|Flag\(|Flag\{\s*+Name: *+|long *+[=(] *+)"([a-zA-Z][\w.-]++)" *+[,)\n]"""
)
_WRITTEN_FLAG = re.compile(r"""(?:add_argument|addoption|[oO]ption|\.on)\(\s*+[^()\n]{0,12}?--([\w-]++)""")
_BORROWED_FLAGS = re.compile(
    r"\.(?:AddGoFlagSet|InitFlags|BindFlags|Bind\w+Flags|NewConfigFlags)\(|AddFlagSet\(\w+\.Get"
)
# A file that contains one of these strings uses a library that derives flags and environment variables from
# identifiers, as Typer derives `--max-size` from a parameter `max_size`.
_DERIVING = (
    "typer",
    "BaseSettings",
    "envconfig",
    '`help:"',
    ' help:"',
    "kong.",
    "#[arg(",
    "#[clap(",
    "#[command(",
)
_IDENTIFIER = re.compile(r"[A-Za-z]\w++", re.ASCII)
_ASSIGNED = re.compile(r"""\[["']([\w-]++\.[\w.-]++)["']\] *+=[^=]""")
_VARIABLE = r"\b[A-Z][A-Z\d]*+_[A-Z\d_]++"
# Matches the ways to read an environment variable in which its name is not a string of its own:
# `process.env.NAME`, `{NAME} = process.env`, and `ENV["NAME"]` inside another string.
_ENVIRONMENT = re.compile(
    rf"""\.env\??\.{_VARIABLE}|\{{[^{{}}]{{1,2000}}+\}} *+= *+process\.env|(?:ENV|environ)\[["']{_VARIABLE}"""
)
_IMPORTS = re.compile(r"\nimport (?:\([^)]*+|.*)")
_MODULE = re.compile(r'(?m)^module\s+"?([^\s"]+)')


class FileNames(Struct, frozen=True, array_like=True):
    # `strings` contains the string literals that are a single word, and `words` the words in all other
    # literals. Only `strings` counts as evidence that the project defines a name.
    strings: set[str] = set()
    words: set[str] = set()
    # String concatenations, each as a list of terms. A term is a constant's name, or literal text marked by a
    # leading `"`. For example, `Prefix + "size"` is stored as `['Prefix', '"size']`.
    sums: list[list[str]] = []
    constants: list[tuple[str, list[str]]] = []
    flags: set[str] = set()
    # The file's identifiers in lower case and without separators, such as `maxsize`. This is empty unless the
    # file uses a library that derives flags or variables from identifiers (see `_DERIVING`).
    fields: set[str] = set()
    # The settings that the file assigns, as in `conf["a.b"] = 1`. Another program reads these.
    assigned: set[str] = set()
    # Whether the file lets a library register additional flags.
    borrows_flags: bool = False
    imports: set[str] = set()
    module: str = ""


def names_in_file(name: str, content: bytes) -> FileNames:
    if b"\0" in content[:8000]:
        return FileNames()
    text, suffix = decode(content, strict=False), posixpath.splitext(name)[1].lower()
    if name == "go.mod":
        return FileNames(module=found[1] if (found := _MODULE.search(text)) else "")
    if suffix not in _TOKENS:
        words = _unquoted_words(text)
        return FileNames(words=words) if _SCRIPT_OR_DATA.search(name) else FileNames(strings=words)
    code, literals = _without_comments(_RUST_TESTS.sub("", text) if suffix == ".rs" else text, suffix)
    if suffix != ".go" and ("env" in text or "ENV" in text):
        # Search the text as written, since a heredoc or a nested template can be mistaken for a comment.
        reads = _ENVIRONMENT.findall(_COMMENT_LINE.sub("", text))
        literals.update(name for each in reads for name in re.findall(_VARIABLE, each))
    if suffix == ".rb":
        literals.update(each[0] for each in _RUBY_TEXT.finditer(text))
    if suffix == ".py":
        # docopt takes the flags from a docstring.
        literals.update([text] if "docopt(" in code else [])
        literals.update(map("".join, _ADJACENT_STRINGS.findall(code)))
    blocks = _IMPORTS.findall(code) if suffix == ".go" else []
    imports = {path for block in blocks for path in block.split('"')[1::2]}
    words = _words("\n".join(literals - imports))
    strings = {each for each in literals - imports if each in words}
    strings |= words.intersection(_PLACEHOLDER.sub(HOLE, each) for each in literals if "%" in each)
    # For speed, keep only the lines with a quote or a `+`. The patterns that search `lines` need no others.
    lines = "\n".join(
        [each for each in code.split("\n") if '"' in each or "+" in each or "'" in each or "`" in each]
    )
    flags = _FLAG.findall(lines) if any(each in code for each in ("flag", "Flag", "clap")) else []
    constants = _CONSTANT.findall(lines) + _ALIAS.findall(code)
    tests_prefixes = any(each in code for each in ("Prefix(", "prefix(", ".start"))
    prefixes = [[*_terms(each), f'"{HOLE}'] for each in _PREFIX_TEST.findall(code)] if tests_prefixes else []
    return FileNames(
        strings=strings,
        # A word that ends a sentence, as in "by the agent.", is not the prefix of a setting.
        words={each[:-1] if each[-1] == "." and each[:-1].isalpha() else each for each in words - strings},
        sums=_sums(lines, suffix) + prefixes,
        constants=[(constant, _terms(value)) for constant, value in constants],
        flags={f"--{each}" for each in flags + (_WRITTEN_FLAG.findall(code) if "--" in lines else [])},
        fields=set(map(squeezed, _IDENTIFIER.findall(code)))
        if any(each in code for each in _DERIVING)
        else set(),
        borrows_flags="Flag" in code and bool(_BORROWED_FLAGS.search(code)),
        assigned=set(_ASSIGNED.findall(lines)),
        imports=imports,
    )


def _unquoted_words(text: str) -> set[str]:
    """Return all words outside comments in a script or a settings file, where names need no quotes."""
    # Drop duplicate lines for speed. Generated schemas run to megabytes, and repeat nearly all their lines.
    lines = set(map(str.strip, _TEMPLATE_COMMENT.sub("", text).split("\n")))
    return _words(_LINE_COMMENT.sub(r"\1", "\n".join(lines)))


def _without_comments(text: str, suffix: str) -> tuple[str, set[str]]:
    """Return a program's text without comments and docstrings, and the contents of its strings."""
    parts, literals = _TOKENS[suffix].split(text), set()
    for index in range(1, len(parts), 2):
        token = parts[index]
        if token[0] in "/#" or (token[:3] in ('"""', "'''") and _starts_statement(parts, index)):
            parts[index] = ""
        else:
            literals.add(token.strip("\"'`"))
    return "".join(parts), literals


def _starts_statement(parts: list[str], index: int) -> bool:
    before = parts[index - 1]
    is_first_in_line = not before.rpartition("\n")[2].strip(" \tr")
    return is_first_in_line and not before.rstrip().endswith(("(", ",", "=", "["))


def _words(text: str) -> set[str]:
    plain = _PLACEHOLDER.sub(HOLE, text.replace("\\n", " ").replace("\\t", " "))
    variables = re.findall(rf"\$\{{({_VARIABLE})", text) if "${" in text else []
    return {each for each in [*_WORD.findall(plain), *variables] if len(each) <= LONGEST}


def _sums(lines: str, suffix: str) -> list[list[str]]:
    joining = "\n".join([line for line in lines.replace("+\n", "+").split("\n") if "+" in line])
    sums = [_terms(each) for each in _SUM.findall(joining)]
    for template, arguments in _FORMATTED.findall(lines):
        texts, values = _PLACEHOLDER.split(template), _terms(arguments)
        if len(texts) == len(values) + 1:
            pairs = zip(texts, [*values, '"'], strict=True)
            sums.append([term for text, value in pairs for term in (f'"{text}', value)])
    for template in _INTERPOLATED.findall(lines) if suffix != ".go" else ():
        parts = re.split(r"[$#]?\{(?:\w+\.)*(\w+)\}", template)
        sums.append([part if index % 2 else f'"{part}' for index, part in enumerate(parts)])
    return sums


def _terms(expression: str) -> list[str]:
    return [
        f'"{_PLACEHOLDER.sub(HOLE, term[1:-1])}' if term[0] in "\"'" else term.rpartition(".")[2]
        for term in re.findall(_TERM, expression)
    ]
