site_name: Flux controllers
docs_dir: content
theme:
  name: material
  font: false
markdown_extensions: [admonition, {toc: {permalink: true}}]
plugins:
  - search
  - guidebook:
      sources:
        source: &controller
          repo: https://github.com/fluxcd/source-controller
          into: source
          path: docs/spec
          release_ref: v{major}.{minor}.*
          versions: {keep: 3, current: main, default: newest}
          schemas: [config/crd/bases/*.yaml]
        kustomize:
          <<: *controller
          repo: https://github.com/fluxcd/kustomize-controller
          into: kustomize
        helm:
          <<: *controller
          repo: https://github.com/fluxcd/helm-controller
          into: helm
      chapters:
        source: {title: Source controller, weight: 1}
        kustomize: {title: Kustomize controller, weight: 2}
        helm: {title: Helm controller, weight: 3}
