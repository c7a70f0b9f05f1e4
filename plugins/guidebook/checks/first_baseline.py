"""The subjects in the messages that baselines of format 1 stored. Never reword these."""

import re

# The subject of a stale translation that format 1 accepted, which said that it needs no change.
VOUCHED = "needs no change"

_QUOTED = '[^"]*"(.*)"'
# By code: patterns for its messages, whose groups make up the subject.
_MESSAGES = (
    ("broken-link", _QUOTED),
    ("missing-image", _QUOTED),
    ("broken-anchor", '(.*?) has no heading "(.*)"'),
    ("external-link", '"(.*)" does not exist'),
    ("external-link", "(.*) is broken"),
    ("external-unknown", "(.*) could not be checked"),
    ("url-lost", r'(.*?) \("'),
    ("redirect-invalid", "the redirect from (.*?) (?:is no address|would hide|leads (?:in|to) )"),
    ("queue-bounds", 'queue "(.*?)"'),
    ("example-queue", 'queue "(.*?)"'),
    ("front-matter", "(slug|url|weight|sidebar_position) "),
    ("unsupported-syntax", "the component <(.*?)>"),
    ("unsupported-syntax", "<(.*?)> loses (.*), whose"),
    ("unsupported-syntax", '(?:the shortcode |the snippet |)"(.*)" is '),
    ("unsupported-syntax", "the iframe of (.*?) became"),
    ("unsupported-syntax", "(position) is ignored"),
    ("example-syntax", 'the key "(.{0,60}).*" appears twice'),
    ("example-syntax", "(.*) has typographic quotes"),
    ("example-schema", 'there is no kind "(.*)"'),
    ("example-schema", r'(\S+(?: \S+)?) has no field "(.*?)"'),
    ("example-schema", r"(\S+?(?: \S+?)??)(?: must be | cannot be |: )"),
    ("example-scheduler", r"this \S+ requests (\S+)"),
    ("example-placeholder", "a shell reads (.*) as a redirection"),
)


def subject_in(code: str, message: str) -> str:
    if code == "translation-stale":
        return VOUCHED
    found = (re.match(pattern, message, re.S) for each, pattern in _MESSAGES if each == code)
    return next((" ".join(match.groups()) for match in found if match), "")
