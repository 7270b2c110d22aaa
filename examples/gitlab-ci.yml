# In a student's repository, as .gitlab-ci.yml. Set GRADER_SOURCE to the git URL of your copy.
check:
  image: python:3.12
  variables:
    GRADER_SOURCE: git+https://gitlab.example.edu/course/grader.git
  script:
    - python3 -m venv .grader-env
    - .grader-env/bin/pip install --quiet "$GRADER_SOURCE"
    - .grader-env/bin/grader check bundled:mastermind --min-score 70 --junit junit.xml --html report.html
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: junit.xml
