# For .github/workflows/. The runner is your own machine, and keeps the history in its home folder.
name: showerbench
on:
  schedule:
    - cron: "0 2 * * *"
  workflow_dispatch:
jobs:
  night:
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
      - run: scripts/install-dependencies && scripts/build showerbench
      - run: >
          build/bin/showerbench nightly
          --results "$HOME/showerbench-results" --work "$HOME/showerbench-work"
          --junit verdicts.xml --markdown "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: |
            report.html
            verdicts.xml
