"""Patterns for the literals and comments of the languages with C's syntax.

They are for text that has no syntax tree yet: it is about to be repaired for the parser, or is only
being glanced at to choose a submission's files. Whatever decides a source rule reads the tree.
"""

STRING = r'"(?:\\.|[^"\\\n])*"'
CHARACTER = r"'(?:\\.|[^'\\\n])*'"
LITERAL = f"{STRING}|{CHARACTER}"
C_STYLE_COMMENTS = r"//[^\n]*|/\*.*?\*/"
