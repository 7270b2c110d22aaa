"""Plain words for javac's commonest errors, and for uncaught exceptions."""

from grader.languages.hints import Hint

NO_MAIN = "no class has a method public static void main(String[] args)"


def _program(body: str, members: str = "") -> str:
    return (
        f"import java.util.*;\nclass Example {{ {members}\n"
        f"public static void main(String[] args) {{\n{body}\n}} }}"
    )


def _compile(name: str, trigger: str, advice: str, body: str, members: str = "") -> Hint:
    return Hint(name, trigger, advice, _program(body, members))


def _crash(error: str, advice: str, body: str, members: str = "", trigger: str = "") -> Hint:
    return Hint(error, trigger or rf"^{error}\b", advice, _program(body, members), "crash")


HINTS = (
    _compile("semicolon", r"^';' expected", "A semicolon is missing on this line.", "int n = 1"),
    _compile(
        "open-brace",
        r"reached end of file",
        "A { is never closed. Indent the code to see where its } belongs.",
        "if (true) {",
    ),
    _compile(
        "extra-brace",
        r"class, interface, enum, or record expected|class, method, or field|class, interface, annotation type",
        "This stands outside every class. Look for one } too many above it.",
        "} }",
    ),
    _compile(
        "open-quote",
        r"unclosed string literal",
        "A quotation mark is opened on this line and never closed.",
        'String s = "a;',
    ),
    _compile(
        "lone-else",
        r"'else' without 'if'|illegal start of type",
        "Look just above this line for a brace that is missing, or a ; straight after if (...).",
        "if (true); { } else { }",
    ),
    _compile(
        "unknown-class",
        r"cannot find symbol: class (\w+)",
        "There is no class {0} here. Check its spelling and capitals, and that it is imported.",
        "File f;",
    ),
    _compile(
        "unknown-method",
        r"cannot find symbol: method (\w+)",
        "There is no method {0} that takes these arguments. Check its spelling and capitals.",
        '"a".size();',
    ),
    _compile(
        "length",
        r"cannot find symbol: variable (?:length|size)$",
        "If this is a string's length() or a list's size(), add the (). If not, declare it first.",
        'int n = "a".length;',
    ),
    _compile(
        "undeclared",
        r"cannot find symbol: variable (\w+)",
        "{0} is not declared here. Check its spelling; one declared within { } ends at the }.",
        "total = 1;",
    ),
    _compile(
        "unknown-package",
        r"package ([\w.]+) does not exist",
        "{0} is neither in Java's own library nor among your files. Check its capitals.",
        "system.out.println();",
    ),
    _compile(
        "unset",
        r"variable (\w+) might not have been initialized",
        "On some path, {0} is read before it is set. Give it a value where it is declared.",
        "int n; n++;",
    ),
    _compile(
        "declared-twice",
        r"variable (\w+) is already defined",
        "{0} is declared twice. To change it, leave out the type.",
        "int n = 1; int n = 2;",
    ),
    _compile(
        "lossy",
        r"possible lossy conversion from (\w+)",
        "This {0} does not fit the type that it is put in. Change that type, or cast.",
        "int n = 1.5;",
    ),
    _compile(
        "not-a-condition",
        r"(\w+) cannot be converted to boolean",
        "A condition must be true or false, and this is of type {0}. To compare, write ==.",
        "int n = 0; if (n = 1) { }",
    ),
    _compile(
        "wrong-type",
        r"incompatible types: (\S+) cannot be converted",
        "This value is of type {0}, and another type is needed here.",
        'int n = "1";',
    ),
    _compile(
        "missing-return",
        r"missing return statement",
        "The method can reach its end with no return. Every path needs one.",
        "",
        "int f(int n) { if (n > 0) return 1; }",
    ),
    _compile(
        "not-static",
        r"non-static \w+ (\w+)",
        "{0} belongs to an object, and a static method has none. Make an object, or make it static.",
        "n = 1;",
        "int n;",
    ),
    _compile(
        "unreported",
        r"unreported exception (\w+)",
        'This call can throw {0}. Catch it, or add "throws {0}" to the method.',
        "Thread.sleep(1);",
    ),
    _compile(
        "unreachable",
        r"unreachable statement",
        "This line can never run: a return, a break or an endless loop comes before it.",
        "while (true) { }\nint n;",
    ),
    Hint(
        "no-main",
        r"^no class has a method",
        "Java starts a program at that method. Check each of its words.",
        "class Example { public static void Main(String[] args) { } }",
    ),
    _crash(
        "ArrayIndexOutOfBoundsException",
        "An array of N items has places 0 to N - 1.",
        "int[] one = {1}; one[1]++;",
    ),
    _crash(
        "StringIndexOutOfBoundsException",
        "A string of N characters has places 0 to N - 1, and an empty one has none.",
        '"".charAt(0);',
    ),
    _crash(
        "IndexOutOfBoundsException",
        "A list of N items has places 0 to N - 1.",
        "new ArrayList<String>().get(0);",
    ),
    _crash(
        "NullPointerException",
        "A value that is used as an object is null.",
        "String s = null; s.length();",
    ),
    _crash(
        "InputMismatchException",
        "The next word of input is not of the type that this call reads.",
        'new Scanner("a").nextInt();',
    ),
    _crash(
        "NumberFormatException",
        "That text is not a number of this type.",
        'Integer.parseInt("");',
    ),
    _crash(
        "NoSuchElementException",
        "It asks for more input, or for another item, and there is none. If it is input, note that "
        "closing any Scanner on System.in ends it for all.",
        "new Scanner(System.in).close(); new Scanner(System.in).next();",
    ),
    _crash(
        "ArithmeticException",
        "The right side of a / or a % is 0.",
        "int n = 1 / args.length;",
        trigger=r"^ArithmeticException: / by zero",
    ),
    _crash(
        "IllegalFormatConversionException",
        "The format does not fit the value: %d is for whole numbers, and %f for double.",
        'System.out.printf("%d", 1.5);',
    ),
    _crash(
        "ConcurrentModificationException",
        "A collection is changed while a loop goes through it.",
        "var all = new ArrayList<>(List.of(1)); for (int n : all) all.add(n);",
    ),
    _crash(
        "StackOverflowError",
        "The calls go too deep. Does each one come nearer to a case that returns with no further call?",
        "main(args);",
    ),
    _crash(
        "OutOfMemoryError",
        "It needs more memory than the limit allows. Does a loop add to something for ever?",
        "long[] all = new long[1 << 30];",
    ),
)
