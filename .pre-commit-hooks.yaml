- id: guidebook-check
  name: Check the documentation
  description: Find broken links, stale translations and faulty examples
  entry: guidebook check
  language: python
  pass_filenames: false
  files: '(?i)\.(md|mdx|markdown|ya?ml|toml|json|png|jpe?g|gif|svg|webp)$'
