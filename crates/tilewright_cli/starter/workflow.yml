# Checks the levels in `assets`, and marks each fault in the pull request.
#
# It needs the git URL of Tilewright in the repository variable TILEWRIGHT_GIT, under
# Settings > Secrets and variables > Actions > Variables.
name: Levels
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
      - name: Fetch Tilewright
        env:
          URL: ${{ vars.TILEWRIGHT_GIT }}
        run: git clone --depth 1 -- "${URL:?set the repository variable TILEWRIGHT_GIT}" .tilewright
      - uses: ./.tilewright
        with:
          paths: assets
