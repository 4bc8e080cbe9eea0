version: 2
project_name: signpost

before:
  hooks:
    - sh packaging/extras.sh {{ .Version }}

builds:
  - main: ./cmd/signpost
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X {{ .ModulePath }}/internal/cli.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - LICENSE
      - README.md
      - docs
      - {src: packaging/extras/completions/*, dst: completions, strip_parent: true}
      - {src: packaging/extras/man/*, dst: man, strip_parent: true}

nfpms:
  - formats: [deb]
    section: web
    license: MIT
    homepage: https://github.com/signpost/signpost
    maintainer: The Signpost authors <signpost@users.noreply.github.com>
    description: |-
      Write and check robots.txt and sitemaps
      Signpost writes a site's robots.txt and sitemaps, and says what Google,
      Bing, Yandex and Baidu will do with them.
    recommends: [ca-certificates]
    suggests: [git]
    contents:
      - {src: packaging/extras/completions/signpost.bash, dst: /usr/share/bash-completion/completions/signpost}
      - {src: packaging/extras/completions/signpost.zsh, dst: /usr/share/zsh/vendor-completions/_signpost}
      - {src: packaging/extras/completions/signpost.fish, dst: /usr/share/fish/vendor_completions.d/signpost.fish}
      - {src: packaging/extras/man/*, dst: /usr/share/man/man1/}
      - {src: LICENSE, dst: /usr/share/doc/signpost/copyright}

dockers:
  - goarch: amd64
    use: buildx
    dockerfile: packaging/Dockerfile
    image_templates: ["ghcr.io/signpost/signpost:{{ .Version }}-amd64"]
    build_flag_templates: [--platform=linux/amd64]
  - goarch: arm64
    use: buildx
    dockerfile: packaging/Dockerfile
    image_templates: ["ghcr.io/signpost/signpost:{{ .Version }}-arm64"]
    build_flag_templates: [--platform=linux/arm64]

docker_manifests:
  - name_template: "ghcr.io/signpost/signpost:{{ .Version }}"
    image_templates: &images
      - "ghcr.io/signpost/signpost:{{ .Version }}-amd64"
      - "ghcr.io/signpost/signpost:{{ .Version }}-arm64"
  - name_template: ghcr.io/signpost/signpost:latest
    image_templates: *images
    skip_push: auto # not for a pre-release

changelog:
  disable: true # see CHANGELOG.md

release:
  github: {owner: signpost, name: signpost}
  prerelease: auto
