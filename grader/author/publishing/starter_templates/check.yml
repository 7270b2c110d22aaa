name: Check
on: push
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Install the tools
        run: |
          sudo apt-get update
          sudo apt-get install -y @PACKAGES@
      - name: Install the grader
        run: |
          python3 -m venv "$RUNNER_TEMP/grader"
          "$RUNNER_TEMP/grader/bin/pip" install --quiet -r .grader/requirements.txt
      - name: Check
        run: |
          "$RUNNER_TEMP/grader/bin/grader" check --html "$RUNNER_TEMP/report.html"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: ${{ runner.temp }}/report.html
