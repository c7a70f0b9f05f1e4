- id: guidebook-check
  name: Check the documentation
  description: Find broken links, stale translations and faulty examples
  entry: guidebook check
  language: python
  pass_filenames: false
  # pre-commit matches `files` against no deleted file, and deleting a page breaks the links to it.
  always_run: true
