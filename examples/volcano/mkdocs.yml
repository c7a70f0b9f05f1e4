site_name: Volcano
site_url: https://volcano.sh/
repo_url: https://github.com/volcano-sh/volcano
repo_name: volcano-sh/volcano
edit_uri: ""
copyright: Documentation by the Volcano authors, under Apache-2.0
docs_dir: content

theme:
  name: material
  font: false
  icon: {logo: material/volcano, repo: fontawesome/brands/github}
  features: [navigation.footer, navigation.prune, navigation.top, content.tabs.link, search.highlight]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: red
      accent: red
      toggle: {icon: material/weather-night, name: Dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: red
      accent: red
      toggle: {icon: material/weather-sunny, name: Light mode}

markdown_extensions: [attr_list, md_in_html]

plugins:
  - search
  - guidebook:
      sources:
        website:
          repo: https://github.com/volcano-sh/website
          format: docusaurus
        guides:
          repo: https://github.com/volcano-sh/volcano
          ref: master
          release_ref: release-{major}.{minor}
          path: docs/user-guide
          into: UserGuide
          prefix: user_guide_
          replace: true
          schemas: [config/crd/*/bases/*.yaml]
      chapters:
        Home:
          title: {en: About Volcano, zh-Hans: 关于 Volcano}
        GettingStarted:
          title: {en: Getting Started, zh-Hans: 开始}
        KeyFeatures:
          title: {en: Key Features, zh-Hans: 关键特性}
        UserGuide:
          title: {en: User Guide, zh-Hans: 用户指南}
          weight: 5
        UserGuide/job-plugins:
          title: {en: Job plugins, zh-Hans: 作业插件}
          pages: ["*_env_plugin", "*_ssh_plugin", "*_svc_plugin"]
      pages:
        UserGuide/user_guide:
          label: {en: Overview, zh-Hans: 概览}
        UserGuide/user_guide_how_to_use_hypernode_auto_discovery:
          title: {en: HyperNode Auto Discovery User Guide, zh-Hans: HyperNode 自动发现用户指南}
      languages: [en, zh-Hans]
      versions:
        from: website
        current: latest
        default: latest
        canonical: default
      url: "{language}/docs/{version}/{page}"
      host: netlify
      elsewhere:
        /blog: https://volcano.sh/blog
      diagrams:
        queue_trees: all
      checks: {translation-stale: error}
