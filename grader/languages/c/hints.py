"""Plain words for the commonest messages of gcc and clang."""

from grader.languages.hints import Hint


def in_main(code: str, before: str = "") -> str:
    return f"#include <stdio.h>\n{before}\nint main(void) {{\n{code}\n}}\n"


# In the words of either compiler. These hold for C++ too.
SHARED_HINTS = (
    Hint(
        "semicolon-is-missing,-here",
        r"expected (?:'[,=]', )*(?:',' or )?';'",
        "A semicolon is missing, here or at the end of the line before.",
        in_main("int a = 1 return a;"),
    ),
    Hint(
        "is-used-but-never",
        r"'(\w+)' undeclared|undeclared identifier '(\w+)'|'(\w+)' was not declared in this scope",
        "{0} is not declared here. Check its spelling and capitals; one declared within { } ends at the }.",
        in_main("return total;"),
    ),
    Hint(
        "open-brace",
        r"expected declaration or statement at end of input|expected '}'",
        "A { has no matching }. Indent the code to see which block is left open.",
        in_main("if (1) {"),
    ),
    Hint(
        "outside-function",
        r"expected identifier or '\('|extraneous closing brace|expected declaration before '}'",
        "A name should come here. If this code is meant to be in a function, look above it for a } "
        "too many, or a ; before a {.",
        in_main("}"),
    ),
    Hint(
        "open-bracket",
        r"expected '\)'",
        "A ( has no matching ), or a comma or an operator is missing between the two.",
        in_main('printf("a";'),
    ),
    Hint(
        "open-quote",
        r"missing terminating",
        "A quotation mark is opened on this line and never closed.",
        in_main('printf("a);'),
    ),
    Hint(
        "stray-character",
        r"stray '|unexpected character|non-ASCII characters|character <U\+|extended character",
        "This line holds a character that the compiler does not know, often a curly quote. Retype the line.",
        in_main("printf(\u201ca\u201d);"),
    ),
    Hint(
        "no-header",
        r"(\S+): No such file|'(\S+)' file not found",
        "The header {0} does not exist. Check its spelling, or hand it in with the program.",
        in_main("", "#include <stdoi.h>"),
    ),
    Hint(
        "no-main",
        r"undefined reference to 'main'",
        "There is no main() function, so the program has no start.",
        "int mian(void) { return 0; }",
    ),
    Hint(
        "never-written",
        r"undefined reference to '(\w+)",
        "{0}() is called but never written. Check its spelling and capitals.",
        in_main("show();", "void show(void);"),
    ),
    Hint(
        "argument-count",
        r"too (?:few|many) arguments to function",
        "This call does not pass the number of values that the function takes.",
        in_main("puts();"),
    ),
    Hint(
        "stray-else",
        r"'else' without a previous 'if'",
        "This else has no if. Look for a ; straight after the if, or for missing braces.",
        in_main("if (1); { } else { }"),
    ),
    Hint(
        "not-assignable",
        r"lvalue required as left operand|expression is not assignable",
        "The left of = must be a variable. To compare, use ==.",
        in_main("int a = 0; a + 1 = 2;"),
        code="=",
    ),
    Hint(
        "scanf-word",
        r"(?:'%\d*s' expects argument of|specifies) type 'char ?\*'.*has type '[\w ]+'",
        "%s reads a whole word, and needs an array of char. To read one char, write %c, and put & "
        "before the variable's name.",
        in_main('char a = 0; scanf("%s", a);'),
        code=r'scanf\s*\([^"]*"[^"]*%\d*s',
    ),
    Hint(
        "scanf-address",
        r"(?:expects argument of|specifies) type '[\w ]+ ?\*'.*has type '[\w ]+'",
        "scanf needs the address of the variable: put & before its name.",
        in_main('int a = 0; scanf("%d", a);'),
        code=r"scanf\s*\(",
    ),
    Hint(
        "case-colon",
        r"expected ':'",
        "A case ends with a colon, not with a semicolon.",
        in_main("switch (getchar()) { case 1; }"),
        code=r"\b(?:case|default)\b",
    ),
    Hint(
        "format",
        r"format '%\w+' expects|format specifies type|more '%' conversions",
        "The % codes in this format do not match the values after it.",
        in_main('printf("%d", 1.5);'),
    ),
    Hint(
        "assignment-as-test",
        r"assignment used as truth value|assignment as a condition",
        "One = stores a value, and the test is then of that value. To compare, use ==.",
        in_main("int a; if (a = 1) return a;"),
    ),
    Hint(
        "uninitialised",
        r"'(\w+)' (?:is|may be) used uninitialized|variable '(\w+)' (?:is|may be) (?:used )?uninit",
        "{0} can be used here before anything is stored in it, and then holds a leftover value.",
        in_main("int a; return a;"),
    ),
    Hint(
        "no-return",
        r"control reaches end of non-void|does not return a value",
        "This function can end without a return, and then gives back a leftover value.",
        in_main("", "int f(int n) { if (n) return 1; }"),
    ),
    Hint(
        "local-address",
        r"returns address of local|address of (?:stack memory|local variable)",
        "A local variable or array is gone once its function returns. Have the caller pass one in.",
        in_main("", "int *f(void) { int a[2]; return a; }"),
    ),
    Hint(
        "unused",
        r"unused variable '(\w+)'|variable '(\w+)' set but not used",
        "{0} is never used. Remove it, or check whether you meant to use it.",
        in_main("int spare;"),
    ),
    Hint(
        "one-statement",
        r"clause does not guard|misleading indentation|has empty body",
        "Only one statement belongs to this if or loop. Check its braces, and for a stray ;.",
        in_main('    if (getchar())\n        puts("a");\n        puts("b");'),
    ),
)
_C90 = '#pragma GCC diagnostic error "-W{}"'
HINTS = (
    *SHARED_HINTS,
    Hint(
        "c90-declaration",
        r"forbids mixed declarations|mixing declarations and code|'for' loop initial declarations"
        r"|variable declaration in for loop",
        "This course uses C90, in which each variable is declared at the start of its block, "
        "before any statement, and not in a for.",
        in_main('puts(""); int a = 0; return a;', _C90.format("declaration-after-statement")),
    ),
    Hint(
        "c90-comment",
        r"C\+\+ style comments|// comments are not allowed|before '/' token",
        "This course uses C90, which has no // comments. Write /* and */ around a comment.",
        in_main("return 0; // the end\n", _C90.format("c90-c99-compat")),
        code="//",
    ),
    Hint(
        "c90-array",
        r"forbids variable length array|variable length array",
        "In this course an array's size must be a constant. Make it as large as it may need to be.",
        in_main("int n = getchar(), a[n]; return a[0] = 0;", _C90.format("vla")),
    ),
    Hint(
        "c90-long",
        r"does not support '(long long)'|'(long long)' is an extension|support the '(%?\w+)' gnu_",
        "This course uses C90, which lacks {0}. It has long with %ld, and prints a double with %f.",
        in_main("long long a = 0; return a;", _C90.format("long-long")),
    ),
    Hint(
        "unread-result",
        r"ignoring return value of '(\w+)'",
        "This course asks that the result of {0}() is checked, to see whether it worked.",
        in_main("f();", "__attribute__((warn_unused_result)) int f(void) { return 1; }"),
    ),
    Hint(
        "implicit-function",
        r"implicit(?:ly)? declar\w+ (?:of |library )function '(\w+)'|undeclared (?:library )?function '(\w+)'",
        "{0}() is used before it is declared. Check its spelling; then add its #include, or a "
        "prototype above main().",
        in_main("return abs(0);"),
    ),
    Hint(
        "conflicting-types",
        r"conflicting types for '(\w+)'",
        "{0} is declared differently in two places. Make its prototype match, above its first use.",
        in_main("", "int f(int);\nvoid f(char *s) {}"),
    ),
)
