name: Signpost check
description: Check robots.txt, sitemaps, a site folder or a live site, and annotate the findings.
branding: {icon: map, color: green}

inputs:
  targets:
    description: Files, folders or URLs to check, one a line.
    required: true
  base-url:
    description: The URL that a site folder is served at.
  engine:
    description: Engines to check for, with commas between them.
  fail-on:
    description: The lowest severity that fails the step.
    default: error
  ignore:
    description: Finding codes to leave out, one a line.

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Build Signpost
      shell: bash
      run: CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/signpost/" ./cmd/signpost
    - name: Check
      shell: bash
      env: # through the environment, an input can't become shell code
        TARGETS: ${{ inputs.targets }}
        BASE_URL: ${{ inputs.base-url }}
        ENGINE: ${{ inputs.engine }}
        FAIL_ON: ${{ inputs.fail-on }}
        IGNORE: ${{ inputs.ignore }}
      run: |
        args=(--format github --fail-on "$FAIL_ON")
        add_lines() { while read -r line; do [[ -z $line ]] || args+=("$1$line"); done <<<"$2"; }
        add_lines --base-url= "$BASE_URL"
        add_lines --engine= "$ENGINE"
        add_lines --ignore= "$IGNORE"
        args+=(--)
        add_lines "" "$TARGETS"
        "$RUNNER_TEMP/signpost/signpost" check "${args[@]}"
