"""Handle the code fences that draw a queue tree, and load the manifest files that they name."""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from guidebook.errors import TextError
from guidebook.findings import Finding, Problem
from guidebook.reading.markdown.code_spans import CODE_PATTERN
from guidebook.reading.markdown.context import Fence, Figure, RenderContext
from guidebook.reading.markdown.model import Example
from guidebook.reading.model import Guide, SourceVersion
from guidebook.reading.withholding import private_reason
from guidebook.sources.tree import join
from guidebook.support.text import line_at

# The file that a fence draws its queues from, as in "queue-tree file=queues.yaml".
_FILE = re.compile(r"""queue-tree[ \t][^\n]{0,40}?\bfile=("[^"\n]+"|'[^'\n]+'|\S+)""")
_MISSPELLED = re.compile(r"(?i)queues?[-_]?trees?|qu[eu]{1,3}-tree")
# Separates a queue tree's own text from that of the file that it names.
_FILE_FOLLOWS = "\n--- # the named file\n"


def queue_tree(fence: Fence, context: RenderContext) -> Figure | None:
    """Draw the queue tree of a fence whose language is `queue-tree`, or that has `queue-tree` as a flag."""
    if fence.language == "queue-tree":
        named = _FILE.search(fence.info)
        return _drawn(context, fence, named[1].strip("\"'") if named else "")
    for word in (fence.language, *fence.flags):
        if word != "queue-tree" and _MISSPELLED.fullmatch(word):
            message = f'"{word}" draws nothing'
            context.report("queue-misread", message, fence.line, '; did you mean "queue-tree"?', subject=word)
    if "queue-tree" in fence.flags:
        figure = _drawn(context, fence)
        return replace(figure, keeps_code=True, checked=("example-queue",))
    if context.settings.diagrams.queue_trees == "all":
        from guidebook.extensions.volcano.picture import declares_hierarchy

        if declares_hierarchy(fence.code):
            return replace(_drawn(context, fence, is_asked_for=False), keeps_code=True)
    return None


def _drawn(context: RenderContext, fence: Fence, file: str = "", *, is_asked_for: bool = True) -> Figure:
    """Draw a queue tree, and report its problems.

    `is_asked_for` is false if the tree is drawn only because of the option `queue_trees: all`. Nothing is
    reported then, since `check_queues` already checks that code block.
    """
    # Imported late, as most builds draw nothing.
    from guidebook.extensions.volcano.picture import picture_of
    from guidebook.reading.markdown.figures import drawing_of, figure_of, report_failure

    manifests = context.includes.get(file, "")
    source = fence.code + _FILE_FOLLOWS + manifests if manifests else fence.code
    context.diagrams.append(Example("queue-tree", source, fence.line + 1, context.include))
    words, invalid = context.words, is_asked_for and "invalid" in fence.flags
    try:
        picture = picture_of(source, words, context.settings.diagrams.max_queue_depth, invalid=invalid)
        drawing = drawing_of(context, picture.mermaid, picture.title or words["queue_tree"], True)
    except TextError as error:
        if is_asked_for:
            report_failure(context, "queue tree", error, fence.line, source)
            context.problems[-1] = _placed(context.problems[-1], fence, file if manifests else "")
        return Figure("")
    for each in picture.problems if is_asked_for else ():
        context.report(each.code, each.message, fence.line + each.line, subject=each.subject)
        context.problems[-1] = _placed(context.problems[-1], fence, file if manifests else "")
    return figure_of(context, drawing, "guidebook/queues.html", picture=picture)


def _placed(problem: Problem, fence: Fence, file: str) -> Problem:
    """Return the problem with its real file and line.

    The tree is parsed from the fence's text followed by the text of the file that `file=` names. A line
    number past the end of the fence therefore belongs to that file.
    """
    line_in_file = problem.line - fence.line - (fence.code + _FILE_FOLLOWS).count("\n")
    if file and line_in_file > 0:
        return replace(problem, include=file, line=line_in_file)
    return replace(problem, line=min(problem.line, fence.line + fence.code.count("\n") + 1))


def with_named_files(versions: dict[str, SourceVersion]) -> dict[str, SourceVersion]:
    """Load each file that a `queue-tree` fence names with `file=`, and add it to the guide's `includes`."""
    return {name: _with_files(source) for name, source in versions.items()}


def _with_files(source: SourceVersion) -> SourceVersion:
    if not any("queue-tree" in guide.body for guide in source.guides):
        return source
    guides, findings = [], list(source.findings)
    for guide in source.guides:
        files = {}
        for name, path, line in _named_files(guide):
            is_there = name.lower().endswith((".yaml", ".yml", ".json")) and source.tree.is_file(path)
            reason = private_reason(source.tree, path) if is_there else "there is no such YAML or JSON file"
            if reason:
                message = f"{name} is not drawn: {reason}"
                findings.append(Finding("queue-misread", message, guide.origin(line), subject=name))
            else:
                files[name] = source.tree.text(path)
        guides.append(replace(guide, includes=files | guide.includes) if files else guide)
    return source.changed(guides=guides, findings=findings)


def _named_files(guide: Guide) -> Iterator[tuple[str, str, int]]:
    """Yield (name as written, resolved path, line number) for each `file=` in a guide's queue-tree fences."""
    for fence in CODE_PATTERN.finditer(guide.body) if "queue-tree" in guide.body else ():
        if fence["fence"] and (named := _FILE.search(fence[0].partition("\n")[0])):
            name = named[1].strip("\"'")
            path = join("" if name.startswith("/") else posixpath.dirname(guide.path), name)
            yield name, path, guide.first_line + line_at(guide.body, fence.start()) - 1
