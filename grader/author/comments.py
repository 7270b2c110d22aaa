"""What the comments in a new spec say."""

SCHEMA_FILE = "spec.schema.json"
COMMENTS = {
    "format": f"yaml-language-server: $schema={SCHEMA_FILE}\n"
    "Prove this spec with `grader validate FOLDER`; `grader schema --markdown` lists every key.",
    "rubric": "Each item is passed or failed whole, so give each kind of mistake an item of its own.",
    "games": "Typed lines are written <<like this>>. `hidden: true` keeps a game from students.",
    "suites": "With `share`, each test earns its part. `hidden: true` keeps a suite from students.",
    "workspace": "Students write the files under `submitted`. All others come from your folder.",
    "reference": "The model answer. `grader record FOLDER` turns games that you play on it into tests.",
}
NO_TEST_YET = "No test gets past the start. Add some, by hand or with `grader record`."
GENERATING = """
# To compare students with the reference on generated games, describe what is typed:
# generate:
#   - item: {item}
#     piped: {piped}
#     inputs:
#       - {{range: [1, 5], name: n}}
#       - {{list: {{range: [-100, 100]}}, length: n}}
#       - {{letters: a-z, length: [1, 8]}}
#       - choice: [yes, no]
"""
