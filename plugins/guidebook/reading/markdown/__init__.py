"""Render a guide's text to an `Article`: sanitised HTML, plus its links, headings and search text."""
