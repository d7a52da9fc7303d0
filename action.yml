name: Tilewright check
description: Check Tiled and LDtk levels, and mark each fault in the pull request
inputs:
  paths:
    description: Levels or folders, one on each line
    default: .
  deny-warnings:
    description: Fail on warnings too
    default: 'false'
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.* crates -type f -print0 | sort -z | xargs -0 cat | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/tilewright
        key: tilewright-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
            # From a copy, so that the game's own toolchain file and Cargo settings do not count.
      run: |
        cd "$RUNNER_TEMP"
        source=$(mktemp -d source.XXXXXX)
        cp -R "$GITHUB_ACTION_PATH/." "$source"
        cargo install --locked --path "$source/crates/tilewright_cli" --root tilewright
    # Saved now, since a job that fails on a level would not save it at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/tilewright
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        DENY: ${{ inputs.deny-warnings }}
      run: |
        arguments=(--format github)
        if [ "$DENY" = true ]; then arguments+=(--deny-warnings); fi
        arguments+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then arguments+=("$path"); fi
        done <<< "$PATHS"
        "$RUNNER_TEMP/tilewright/bin/tilewright" check "${arguments[@]}"
