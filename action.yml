name: grader
description: Checks one student's program, or grades a class, and annotates the source
inputs:
  spec:
    description: The path of a spec, or bundled:NAME, which no folder in the repository can replace
    required: true
  path:
    description: The student's file or folder; with `class`, the folder of all submissions
    default: .
  class:
    description: Set to true when the repository holds the whole class
    default: "false"
  min-score:
    description: Fail if a score is lower. Without it, one student must pass every required item
    default: ""
  out:
    description: The folder for the reports and junit.xml
    default: grader-reports
outputs:
  score:
    description: The score, when there is one student
    value: ${{ steps.grade.outputs.score }}
runs:
  using: composite
  steps:
    - name: Install the grader
      shell: bash
      env:
        ACTION_DIR: ${{ github.action_path }}
      run: |
        python3 -m venv "$RUNNER_TEMP/grader"
        "$RUNNER_TEMP/grader/bin/pip" install --quiet "$ACTION_DIR"
    - name: Grade
      id: grade
      shell: bash
      env:
        SPEC: ${{ inputs.spec }}
        WORK: ${{ inputs.path }}
        CLASS: ${{ inputs.class }}
        MIN_SCORE: ${{ inputs.min-score }}
        OUT: ${{ inputs.out }}
      run: |
        if [ "$CLASS" = true ]; then
          command=(grade "--out=$OUT")
        else
          command=(check "--html=$OUT/report.html")
        fi
        "$RUNNER_TEMP/grader/bin/grader" "${command[@]}" "--junit=$OUT/junit.xml" \
          ${MIN_SCORE:+"--min-score=$MIN_SCORE"} -- "$SPEC" "$WORK"
