site_name: HAMi
site_url: https://project-hami.io/
repo_url: https://github.com/Project-HAMi/HAMi
repo_name: Project-HAMi/HAMi
edit_uri: ""
site_description: Share accelerators between Kubernetes pods
copyright: >-
  <p>By the HAMi authors, under CC-BY-4.0. HAMi is a series of LF Projects, LLC, whose
  <a href="https://lfprojects.org/policies/">policies</a> cover this site and its trademarks.</p>
docs_dir: content

theme:
  name: material
  font: false
  logo: img/hami-graph-color.svg
  favicon: favicon.ico
  icon: {repo: fontawesome/brands/github}
  features: [navigation.footer, navigation.prune, navigation.top, content.tabs.link, search.highlight]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: Dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: Light mode}

extra:
  social:
    - {icon: fontawesome/brands/discord, link: "https://discord.gg/Amhy7XmbNq"}
    - {icon: fontawesome/brands/linkedin, link: "https://www.linkedin.com/company/project-hami-io/"}
    - {icon: fontawesome/brands/x-twitter, link: "https://x.com/HAMiProject"}

plugins:
  - search
  - guidebook:
      sources:
        website:
          repo: https://github.com/Project-HAMi/website
          format: docusaurus
          trusted: true
          static: true
          blog: true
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
      url: "{language}/docs/{version}/{page}"
      host: netlify
      llms: true
      last_changed: true
      open_graph: true
      open_graph_image: img/hami-graph-color.png
      colour: "#10d05d"
      top_links:
        - {label: {en: Docs, zh: 文档}, to: /docs}
        - {label: {en: Tutorials, zh: 教程}, to: /tutorials}
        - {label: {en: Case studies, zh: 案例研究}, to: case-studies}
        - {label: {en: Community, zh: 社区}, to: community}
        - {label: {en: Blog, zh: 博客}, to: /blog}
        - {label: {en: Releases, zh: 发布记录}, to: /changelog}
      footer_links:
        - label: {en: Learn, zh: 学习}
          links:
            - {label: {en: Concepts, zh: 原理}, to: core-concepts/gpu-virtualization}
            - {label: {en: Quick start, zh: 快速开始}, to: get-started/deploy-with-helm}
            - {label: {en: Tutorials, zh: 教程}, to: /tutorials}
        - label: {en: Take part, zh: 参与}
          links:
            - {label: GitHub, to: "https://github.com/Project-HAMi/HAMi"}
            - {label: Discord, to: "https://discord.gg/Amhy7XmbNq"}
            - {label: Slack, to: "https://cloud-native.slack.com/archives/C07T10BU4R2/"}
      translated:
        zh:
          site_description: 让 Kubernetes 的多个 Pod 共享加速卡
