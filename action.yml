name: coverc check
description: Judge the claims of .cover specs, and annotate the lines that fail.
inputs:
  paths:
    description: >-
      Specs, Markdown files, folders and patterns such as `specs/*.cover`, separated by spaces or
      one a line. Quote a name with spaces, or give it a line of its own.
    default: .
  args:
    description: >-
      More flags for `coverc check`, quoted as in a shell, such as `--deny-warnings -D who="Ann Lee"`.
    default: ""
runs:
  using: composite
  steps:
    - name: Name this build
      id: build
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        sources=$(find Cargo.toml Cargo.lock grammar specs src -type f | LC_ALL=C sort)
        hash=$(git hash-object --no-filters --stdin-paths <<< "$sources" | git hash-object --stdin)
        echo "key=coverc-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$hash" >> "$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/coverc/bin" >> "$GITHUB_PATH"
    - name: Look for it in the cache
      id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/coverc
        key: ${{ steps.build.outputs.key }}
    - name: Build coverc
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        # The caller's toolchain file, Cargo configuration and flags are meant for its own code.
        cd "$GITHUB_ACTION_PATH"
        unset RUSTUP_TOOLCHAIN RUSTFLAGS CARGO_ENCODED_RUSTFLAGS CARGO_BUILD_TARGET
        needed=$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' Cargo.toml)
        present=$(rustc --version | cut -d ' ' -f 2) || present=0
        if ! printf '%s\n' "$needed" "$present" | sort -C -V; then
          rustup toolchain install "$needed" --profile minimal --no-self-update
          export RUSTUP_TOOLCHAIN=$needed
        fi
        cargo install --locked --quiet --path . --root "$RUNNER_TEMP/coverc"
    # Saved now, since nothing is saved at the end of a job whose check has failed.
    - name: Keep it in the cache
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/coverc
        key: ${{ steps.build.outputs.key }}
    - name: Check
      shell: bash
      env:
        COVERC_PATHS: ${{ inputs.paths }}
        COVERC_ARGS: ${{ inputs.args }}
      run: |
        # Sets `words` as a shell would split the text, and runs none of it. A lone quote is a letter.
        split() {
          local lines
          words=()
          lines=$(xargs printf '%s\n' <<< "$1" 2> /dev/null) || lines=$(tr -s ' \t' '\n' <<< "$1")
          while IFS= read -r word; do
            if [[ -n $word ]]; then words+=("$word"); fi
          done <<< "$lines"
        }
        # Adds what a pattern matches to `paths`, or else the pattern, which coverc then reports.
        expand() {
          local IFS=
          if [[ -e $1 ]]; then paths+=("$1"); else paths+=($1); fi
        }
        shopt -s globstar 2> /dev/null || true
        paths=()
        while read -r line; do
          if [[ -e $line ]] || compgen -G "$line" > /dev/null; then words=("$line"); else split "$line"; fi
          for word in ${words[@]+"${words[@]}"}; do expand "$word"; done
        done <<< "${COVERC_PATHS//$'\r'/}"
        split "${COVERC_ARGS//$'\r'/}"
        coverc check --format github ${words[@]+"${words[@]}"} -- ${paths[@]+"${paths[@]}"}
