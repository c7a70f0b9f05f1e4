"""Read the redirects in `docusaurus.config.*`, and report the settings that Guidebook ignores."""

import re

from guidebook.config.options import is_version_name
from guidebook.findings import Origin
from guidebook.formats.docusaurus.config import DocsPlugin, Site, plugin_options
from guidebook.formats.docusaurus.javascript import first_computed
from guidebook.reading.model import ImportedRule
from guidebook.reading.reader import Reader
from guidebook.support.values import mapping, sequence, text_of

_DOCS_SETTINGS = """
    path routeBasePath onlyIncludeVersions includeCurrentVersion disableVersioning lastVersion
    versions numberPrefixParser sidebarPath sidebarItemsGenerator ...
"""
# Plugins that Guidebook replaces, or that change no page.
_HARMLESS = re.compile(
    "content-(docs|pages|blog)|client-redirects|search|analytics|gtag|tag-manager|sitemap|pwa|image|zoom|sass"
    "|tailwind|debug|svgr|mermaid|rsdoctor|matomo|posthog"
)


def client_redirects(reader: Reader, site: Site) -> list[ImportedRule]:
    rules, text, position, line = [], reader.tree.text(site.file), 0, 1
    for options in plugin_options(site.config, "client-redirects"):
        for key in ("createRedirects", "fromExtensions", "toExtensions"):
            if key in options or (key == "createRedirects" and "..." in options):
                reader.ignore(key, site.file or "", key, "; write the rules under `redirects`")
        for entry in sequence(options.get("redirects")):
            target, sources = text_of(mapping(entry).get("to")), sequence(mapping(entry).get("from"))
            if first_computed(entry) or not target:
                reader.ignore("a redirect that is computed", site.file or "", "redirects:")
                continue
            for source in map(str, sources):
                # Find the redirect's line number. Search only a limited range from the previous match
                # onwards, so that a file with thousands of redirects stays fast.
                found = max(text.find(source, position, position + 20_000), position)
                position, line = found, line + text.count("\n", position, found)
                origin = Origin(reader.tree.source, site.file or "", line)
                rules.append(ImportedRule(f"/{source.lstrip('/')}", target, "301", origin))
    return rules


def name_what_is_ignored(reader: Reader, site: Site, plugin: DocsPlugin, honoured: list[str]) -> None:
    """Report the settings and plugins that Guidebook ignores.

    The plugins named in `honoured` are handled elsewhere, and are not reported.
    """
    file = site.file or ""
    for key in _DOCS_SETTINGS.split():
        if computed := first_computed(plugin.options.get(key)):
            message = f"the docs plugin's {key} is computed, and Guidebook runs no code"
            hint = "; write the value out"
            reader.report("setting-ignored", message, file, computed.line, hint, subject=key)
    for name, settings in mapping(plugin.options.get("versions")).items():
        path = (text_of(mapping(settings).get("path")) or "").strip("/")
        if path and not is_version_name(path):
            reader.ignore(f'the path "{path}" of version {name}', file, path, "; it must be one folder")
    if plugin.id:
        return
    names = [text_of(sequence(each)[0]) for each in sequence(site.config.get("plugins")) if each]
    presets = (text_of(sequence(each)[0]) or "" for each in sequence(site.config.get("presets")) if each)
    names += (each for each in presets if "classic" not in each)
    names += re.findall(
        r"""['"]((?:@[\w-]+/)?(?:\w+-)?(?:remark|rehype)-[\w-]+)['"]""", reader.tree.text(site.file)
    )
    for name in dict.fromkeys(filter(None, names)):
        if not _HARMLESS.search(name) and name not in ("remark-math", "rehype-katex", *honoured):
            reader.ignore(f'the plugin "{name}"', file, name, "; what it adds is missing")
