import csv
from html import escape
from io import StringIO

from guidebook.extension import Extension, Figure, converted_format


def as_cell(text):
    return " ".join(text.split()).replace("|", "\\|")


def as_table(text):
    head, *rows = csv.reader(StringIO(text))
    head += [""] * (max(map(len, [head, *rows])) - len(head))
    return "\n".join("|" + "|".join(map(as_cell, row)) + "|" for row in [head, "-" * len(head), *rows])


def keys(fence, context):
    if fence.language != "keys":
        return None
    if not fence.code.strip():
        context.report("keys-empty", "this fence names no key", fence.line)
    html = " + ".join(f"<kbd>{escape(key)}</kbd>" for key in fence.code.split())
    return Figure(f"<p>{html}</p>", text=fence.code)


def open_tasks(book):
    for page in book.guide_pages:
        for number, line in enumerate(page.guide.body.split("\n"), 1):
            if "TODO" in line:
                yield page.finding("open-task", "this line has a TODO", number, subject=line)


EXTENSION = Extension(
    formats=(converted_format("csv", ".csv", as_table),),
    fences=(keys,),
    checks=(open_tasks,),
    codes={"keys-empty": "error", "open-task": "warning"},
)
