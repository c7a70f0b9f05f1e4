site_name: Guidebook
site_description: Publish guides from the repositories where they are written
# Netlify sets URL to the production site's address.
site_url: !ENV [URL, ""]
docs_dir: content

theme:
  name: material
  font: false
  icon: {logo: material/book-open-page-variant}
  features: [navigation.footer, content.tabs.link, search.highlight]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: Dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: Light mode}

markdown_extensions:
  - admonition
  - attr_list
  - pymdownx.superfences
  - toc: {permalink: true}

plugins:
  - search
  - guidebook:
      sources:
        manual:
          repo: .
          path: docs
          into: manual
        sample:
          repo: examples/sample
          format: docusaurus
          into: sample
      chapters:
        manual:
          title: {en: Manual, zh: 手册}
          weight: 1
          pages: [getting-started, tutorial, authors]
        manual/guides:
          title: {en: How-to guides, zh: 操作指南}
          weight: 1
          pages:
            - following-upstream
            - a-week
            - corrections
            - markdown
            - chapters
            - publishing
            - diagrams
            - examples
            - truth
            - reference
            - components
            - editions
            - portals
            - many-versions
            - translations
            - redirects
            - migrating
            - website
            - blog
            - search
            - theming
            - extensions
            - hosting
            - workflows
        manual/reference:
          title: {en: Reference, zh: 参考}
          weight: 2
          pages: [options, commands, findings, source-rules, upstream-rules, site-rules, hosting-rules, check-rules, diagram-rules, template-reference, stored-formats, limits, glossary]
        manual/internals:
          title: {en: Internals, zh: 内部原理}
          weight: 3
          pages: [architecture, performance, accuracy]
        sample:
          title: {en: A Docusaurus sample, zh: Docusaurus 示例}
          after: queues
      languages: [en, zh]
      versions: {from: sample}
      host: netlify
      redirects: {queue-trees: queues}
