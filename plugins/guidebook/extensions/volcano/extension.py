"""Register the Volcano extension's code fence, checks and finding codes."""

from guidebook.extension import Extension
from guidebook.extensions.volcano.examples import check_queues
from guidebook.extensions.volcano.fences import queue_tree, with_named_files
from guidebook_templates import FOLDER

EXTENSION = Extension(
    fences=(queue_tree,),
    checks=(check_queues,),
    codes={
        "queue-bounds": "error",
        "queue-reclaim": "error",
        "queue-misread": "error",
        "example-queue": "warning",
        "queue-suspect": "warning",
    },
    after_reading=with_named_files,
    stylesheet=FOLDER / "guidebook/queues.css",
)
