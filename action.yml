name: coverc check
description: Judge the claims of .cover specs, and annotate the lines that fail.
inputs:
  paths:
    description: Specs, Markdown files and folders, separated by spaces or one a line.
    default: .
  args:
    description: More flags for `coverc check`, such as `--deny-warnings --timeout 300`.
    default: ""
runs:
  using: composite
  steps:
    - name: Build coverc
      shell: bash
      run: |
        cargo install --locked --quiet --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/coverc"
        echo "$RUNNER_TEMP/coverc/bin" >> "$GITHUB_PATH"
    - name: Check
      shell: bash
      env:
        COVERC_PATHS: ${{ inputs.paths }}
        COVERC_ARGS: ${{ inputs.args }}
      run: |
        if [[ $COVERC_PATHS == *$'\n'* ]]; then
          paths=()
          while IFS= read -r path; do
            if [[ -n $path ]]; then paths+=("$path"); fi
          done <<< "$COVERC_PATHS"
        else
          read -ra paths <<< "$COVERC_PATHS"
        fi
        read -ra args <<< "${COVERC_ARGS//$'\n'/ }"
        coverc check --format github ${args[@]+"${args[@]}"} -- "${paths[@]}"
