# For .github/workflows/. The comment goes to the job's summary.
name: showerbench gate
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: scripts/install-dependencies build && scripts/build showerbench
      - run: build/bin/showerbench gate "$BASE..$HEAD" --markdown "$GITHUB_STEP_SUMMARY"
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
          HEAD: ${{ github.event.pull_request.head.sha }}
