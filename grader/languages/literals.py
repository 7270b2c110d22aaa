"""The patterns for string literals and comments. No other module has its own.

They are for text that has no syntax tree: a file that is about to be repaired for the parser or is
only being skimmed, or a piece of code in a spec. Whatever decides a source rule reads the tree.
"""

STRING = r'"(?:\\.|[^"\\\n])*"'
CHARACTER = r"'(?:\\.|[^'\\\n])*'"
LITERAL = f"{STRING}|{CHARACTER}"
MULTILINE_LITERAL = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
"""For code without comments, in which a quote always opens a literal."""
TRIPLE_QUOTED = r""""{3}.*?"{3}|'{3}.*?'{3}"""
C_STYLE_COMMENTS = r"//[^\n]*|/\*.*?\*/"
