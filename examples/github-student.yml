# In a student's repository, as .github/workflows/check.yml. Replace OWNER/grader with your copy.
name: Check
on: push
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/grader@main
        with:
          spec: bundled:mastermind
          min-score: 70
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: grader-reports
