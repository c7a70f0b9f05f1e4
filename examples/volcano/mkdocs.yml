site_name: Volcano
site_url: https://volcano.sh/
repo_url: https://github.com/volcano-sh/volcano
repo_name: volcano-sh/volcano
edit_uri: ""
site_description: Batch scheduling for Kubernetes
copyright: >-
  <p>By the Volcano authors, under Apache-2.0. Volcano is incubating at the <a href="https://www.cncf.io/">CNCF</a>.</p>
  <p>The Linux Foundation lists its trademarks under
  <a href="https://www.linuxfoundation.org/trademark-usage">Trademark Usage</a>.</p>
docs_dir: content

theme:
  name: material
  font: false
  logo: img/landing/volcano_logo.png
  favicon: img/favicons/favicon.ico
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
    - {icon: fontawesome/brands/github, link: "https://github.com/volcano-sh"}
    - {icon: fontawesome/brands/slack, link: "https://cloud-native.slack.com/archives/C011GJDQS0N"}
    - {icon: fontawesome/brands/x-twitter, link: "https://x.com/volcano_sh"}

plugins:
  - search
  - guidebook:
      sources:
        website:
          repo: https://github.com/volcano-sh/website
          format: docusaurus
          trusted: true
          static: true
          blog: true
        guides:
          repo: https://github.com/volcano-sh/volcano
          ref: master
          release_ref: release-{major}.{minor}
          path: docs/user-guide
          into: UserGuide
          prefix: user_guide_
          replace: true
          code: ["**/*.go", "**/*.sh", "**/Makefile*", "**/Dockerfile*", "**/templates/**", "**/values.yaml",
                 "config/**/*.yaml", "install*/**/*.yaml"]
        api:
          repo: https://github.com/volcano-sh/volcano
          ref: master
          release_ref: release-{major}.{minor}
          format: crd
          path: config/crd
          into: api
        chart:
          repo: https://github.com/volcano-sh/volcano
          ref: master
          release_ref: release-{major}.{minor}
          format: helm
          include: [installer/helm/chart/volcano/Chart.yaml]
          into: helm-chart
      version_changes: true
      chapters:
        api:
          title: {en: API reference, zh-Hans: API 参考}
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
      url: "{language}/docs/{version}/{page}"
      host: netlify
      llms: true
      last_changed: true
      open_graph: true
      open_graph_image: img/landing/volcano_logo.png
      colour: "#c8000b"
      logo_has_name: true
      top_links:
        - {label: {en: Documentation, zh-Hans: 文档}, to: Home/Introduction}
        - {label: {en: User guide, zh-Hans: 用户指南}, to: UserGuide}
        - {label: {en: Blog, zh-Hans: 博客}, to: /blog}
      translated:
        zh-Hans:
          site_description: Kubernetes 批量调度
          copyright: >-
            <p>内容由 Volcano 作者以 Apache-2.0 许可发布。Volcano 正在 <a href="https://www.cncf.io/">CNCF</a> 孵化。</p>
            <p>Linux 基金会的商标列在<a href="https://www.linuxfoundation.org/trademark-usage">商标使用</a>页面。</p>
      diagrams:
        queue_trees: all
      checks: {translation-stale: error}
