"""What all formats share: the model, the `Reader`, front matter, withholding and the Markdown parsers."""
