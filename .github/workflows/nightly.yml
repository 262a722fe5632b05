name: Nightly fuzzing

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install .
      - run: graphaxioms fuzz --for 30m
      - name: Show the table as the job summary
        if: ${{ !cancelled() }}
        run: graphaxioms report --as markdown >> "$GITHUB_STEP_SUMMARY"
      - name: Keep the corpus
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: corpus
          path: reports/corpus
