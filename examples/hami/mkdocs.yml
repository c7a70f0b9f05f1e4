site_name: HAMi
site_url: https://project-hami.io/
repo_url: https://github.com/Project-HAMi/HAMi
repo_name: Project-HAMi/HAMi
edit_uri: ""
copyright: Documentation by the HAMi authors, under CC-BY-4.0
docs_dir: content

theme:
  name: material
  font: false
  icon: {logo: material/chip, repo: fontawesome/brands/github}
  features: [navigation.footer, navigation.prune, navigation.top, content.tabs.link, search.highlight]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: teal
      accent: teal
      toggle: {icon: material/weather-night, name: Dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: teal
      accent: teal
      toggle: {icon: material/weather-sunny, name: Light mode}

markdown_extensions: [attr_list, md_in_html]

plugins:
  - search
  - guidebook:
      sources:
        website:
          repo: https://github.com/Project-HAMi/website
          format: docusaurus
        tutorials:
          repo: https://github.com/Project-HAMi/website
          format: docusaurus
          path: tutorials
          into: tutorials
          url: "{language}/{page}"
          versioned: false
      chapters:
        tutorials:
          title: {en: Tutorials, zh: 教程}
        tutorials/labs:
          title: {en: Labs, zh: 实验}
      languages: [en, zh]
      versions:
        from: website
        current: next
        default: newest
        canonical: default
      url: "{language}/docs/{version}/{page}"
      host: netlify
      elsewhere:
        /blog: https://project-hami.io/blog
        /zh/blog: https://project-hami.io/zh/blog
