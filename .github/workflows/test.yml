# The whole suite on Linux, x86-64 and ARM64. On a Mac, which has no sandbox, what a student uses.
name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm]
        python: ["3.10", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: >-
          sudo apt-get update && sudo apt-get install -y clang libclang-rt-dev libc++-dev
          libc++abi-dev musl-tools gdb junit4 junit5 libassertj-core-java
          libgtest-dev libgmock-dev catch2 doctest-dev cmake valgrind
      - run: make test test-slow
  mac:
    runs-on: macos-15
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: make .venv/.installed-dev
      - run: .venv/bin/grader doctor | tee doctor.txt && grep -q "yes  The known marks" doctor.txt
      - run: make quick
      - name: The whole suite, in which the tests of the sandbox are expected to fail
        run: make --keep-going test test-slow
        continue-on-error: true
