# In a private repository with a folder for each student. Replace OWNER/grader with your copy.
name: Grade
on: push
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/grader@main
        with:
          spec: mastermind
          path: submissions
          class: true
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: reports
          path: grader-reports
