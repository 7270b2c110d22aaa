# The table of test_rules_in_every_language.py. A key names the languages that a program is read as.

# Recursion

calls itself:
  rule: &no_recursion {ban_constructs: [recursion]}
  c cpp: |
    int fact(int n) { return n < 2 ? 1 : n * fact(n - 1); } // BAD
    int main(void) { return fact(3); }
  java: |
    class A {
      static int fact(int n) { return n < 2 ? 1 : n * fact(n - 1); } // BAD
      static int sum(int n) { return n < 1 ? 0 : n + A.sum(n - 1); } // BAD
      int down(int n) { return n < 1 ? 0 : this.down(n - 1); } // BAD
    }
  py: |
    def fact(n): return 1 if n < 2 else n * fact(n - 1)  # BAD
    total = lambda n: n and n + total(n - 1)  # BAD
    async def wait(n): return n and await wait(n - 1)  # BAD
    def outer(n):
        def inner(k): return k and inner(k - 1)  # BAD
        return inner(n)
    class A:
        @staticmethod
        def up(n): return n and A.up(n - 1)  # BAD
        @classmethod
        def down(cls, n): return n and cls.down(n - 1)  # BAD

calls itself without end:
  rule: *no_recursion
  c cpp: "void f(int n) { f(n); } // BAD"
  java: "class A { void f() { f(); } } // BAD"
  py: "def f(): f()  # BAD"

mutual recursion:
  rule: *no_recursion
  c cpp:
    even.c: |
      int odd(int n);
      int even(int n) { return n == 0 || odd(n - 1); } // BAD
    odd.c: |
      int even(int n);
      int odd(int n) { return n != 0 && even(n - 1); } // BAD
      int main(void) { return odd(3); }
  java:
    Even.java: "class Even { static boolean is(int n) { return n == 0 || Odd.is(n - 1); } } // BAD"
    Odd.java: "class Odd { static boolean is(int n) { return n != 0 && Even.is(n - 1); } } // BAD"
  py:
    even.py: |
      import odd
      def is_even(n): return n == 0 or odd.is_odd(n - 1)  # BAD
    odd.py: |
      from even import is_even as other
      def is_odd(n): return n != 0 and other(n - 1)  # BAD

namesakes in two files:
  rule: *no_recursion
  c:
    a.c: "static void step(void) { run(); } void start(void) { step(); }"
    b.c: "static void step(void) { } void run(void) { step(); }"
  java:
    A.java: "class A { static void show(int n) { if (n > 0) B.show(n); } }"
    B.java: "class B { static void show(int n) { } }"
  py:
    a.py: "import b\ndef show(n): return n and b.show(n)"
    b.py: "def show(n): print(n)"

a method calls the library's namesake:
  rule: *no_recursion
  cpp: |
    class Stack {
    public:
      void pop();
      int size() const { return open ? items.size() : 0; }
      bool empty() { return !rows || rows->at(0).empty(); }
    private:
      std::stack<int> items; vector<string> *rows; bool open;
    };
    void Stack::pop() { if (open) items.pop(); }
    int max(int a, int b, int c) { return a > 0 ? max(max(a, b), c) : 0; }
    double sqrt(int n) { return n < 0 ? 0 : std::sqrt(n); }
    void sort(vector<int> &v, int n) { if (n > 1) sort(v.begin(), v.end()); }
  java: |
    class Stack<T> extends Base {
      java.util.Stack<T> items; T top; String name;
      T pop() { if (top == null) return null; return items.pop(); }
      public String toString() { return top == null ? super.toString() : top.toString(); }
      public boolean equals(Object o) { return o != null && name.equals(((Stack<T>) o).name); }
      static int max(int a, int b) { return a < 0 ? 0 : Math.max(a, b); }
    }
  py: |
    import math, turtle
    class Stack(list):
        def __init__(self, first=None):
            super().__init__()
            self.items = first or []
            self.pen = turtle.Turtle()
        def pop(self):
            if self.items: return self.items.pop()
        def clear(self):
            if self: super().clear()
        def extend(self, other):
            for row in other.items: other.items.extend(row)
        def forward(self, n):
            if n: self.pen.forward(n)
        def max(self): return max(self.items) if self.items else 0
    class Given:
        def __init__(self, items): self.items = items
        def remove(self, x): self.items.remove(x)
    def sqrt(x): return math.sqrt(x) if x else 0
    def count(text): return text and text.count("a")

a method calls another class's namesake:
  rule: *no_recursion
  cpp: |
    struct Card { void show() { } };
    struct Base { void show() { } };
    struct Deck : Base {
      vector<Card> cards; Card *top;
      void show() { Base::show(); top->show(); cards[0].show(); for (auto &c : cards) c.show(); }
    };
  java: |
    class Card { void show() { } }
    class Deck {
      List<Card> cards; Map<String, Card> named;
      void show() {
        for (var c : cards) c.show();
        cards.get(0).show(); named.get("a").show();
        cards.forEach(Card::show); cards.forEach(c -> c.show());
      }
    }
  py: |
    class Card:
        def show(self): pass
    class Deck:
        def __init__(self):
            self.cards, self.named = [], {}
        def add(self, card):
            self.cards.append(card)
            self.named["a"] = card
        def show(self):
            for n, card in enumerate(sorted(self.cards)): card.show()
            for name, card in self.named.items(): card.show()
    class Hand(Deck):
        def show(self):
            if self.cards: Deck.show(self)
    Deck().add(Card())

a call on another object of the same class:
  rule: *no_recursion
  c: |
    struct node { struct node *left; };
    int height(struct node *n) { return n ? 1 + height(n->left) : 0; } // BAD
  cpp: |
    struct Node {
      Node *left; unique_ptr<Node> right; map<char, Node *> next;
      int height() { return left ? 1 + left->height() : 1; } // BAD
      int size() { return right ? 1 + right->size() : 1; } // BAD
      void clear() { for (auto &p : next) p.second->clear(); } // BAD
      ~Node() { delete left; } // BAD
    };
    struct Tree { Node *root; int height() { return root ? root->height() : 0; } };
  java: |
    class Node {
      Node left; List<Node> kids;
      int height() { return left == null ? 1 : 1 + left.height(); } // BAD
      int size() { return kids.stream().mapToInt(Node::size).sum() + kids.size(); } // BAD
      public String toString() { return left == null ? "" : "," + left; } // BAD
    }
    class Tree { Node root; int height() { return root == null ? 0 : root.height(); } }
  py: |
    class Node:
        def __init__(self, left=None):
            self.left, self.rest, self.kids = left, None, {}
        def height(self): return 1 + self.left.height() if self.left else 1  # BAD
        def count(self): return 1 + self.left.count() if self.left else 1  # BAD
        def append(self, x):
            if self.rest: self.rest.append(x)  # BAD
            else: self.rest = Node()
        def insert(self, word):
            if word: self.kids.setdefault(word[0], Node()).insert(word[1:])  # BAD
        def __len__(self): return 1 + len(self.rest) if self.rest else 1  # BAD
        @property
        def depth(self): return 1 + self.left.depth if self.left else 1  # BAD
    class Tree:
        def __init__(self): self.root = Node()
        def height(self): return self.root.height() if self.root else 0

overloads:
  rule: *no_recursion
  cpp: |
    int sum(const vector<int> &row) { return 0; }
    int sum(const vector<vector<int>> &grid) { int t = 0; for (auto &r : grid) t += sum(r) + sum(grid[0]); return t; }
    void show(string text) { }
    void show(int n) { if (n) show("a"); else show(to_string(n)); }
    double half(double x) { return x / 2; }
    double half(int n) { return n ? half(n * 1.0) : 0; }
    enum Colour { RED };
    string to_string(Colour c) { return c == RED ? "red" : to_string((int) c); }
    void fill(int *from, int *to, int n) { if (n) fill(new int[2], to, to - from); } // BAD
    int total(int n, int so_far = 0);
    int total(int n, int so_far) { return n ? total(n - 1) : so_far; } // BAD
  java: |
    class A {
      A(int n) { } A() { this(1); }
      int sum(int[] row) { return 0; }
      int sum(int[][] grid) { int t = 0; for (int i = 0; i < 2; i++) t += sum(grid[i]); return t; }
      void show(String text) { }
      void show(int n) { if (n > 0) show("" + n); }
      void show(double x) { show(String.valueOf(x)); }
      int find(int n) { return n < 0 ? 0 : find(n, 0); }
      int find(int n, int at) { return at > n ? 0 : find(n, at + 1); } // BAD
    }

through a function that is handed on:
  rule: *no_recursion
  c cpp: |
    int f(int n) { int (*again)(int) = f; return n ? again(n - 1) : 0; } // BAD
  java: |
    class A { void walk(List<Integer> all) { all.forEach(n -> { // BAD
      walk(all); }); } } // BAD
  py: |
    def depth(xs): return 1 + max(map(depth, xs), default=0)  # BAD
    def twice(f): return f(f(0))
    def shadow(shadow): return shadow()

what is called is not shown:
  rule: *no_recursion
  c cpp: "void stop(int n) { signal(2, stop); } // UNSURE"
  java: |
    interface Shape { double area(); }
    class Group implements Shape {
      List<Shape> all;
      public double area() { double t = 0; for (Shape s : all) t += s.area(); return t; } // UNSURE
    }
  py: |
    class Pile:
        def __init__(self, rest): self.rest = rest
        def pop(self): return self.rest and self.rest.pop()  # UNSURE

the program shows which classes are used:
  rule: {require_constructs: [recursion]}
  cpp: |
    struct Expr { virtual int eval() = 0; };
    struct Num : Expr { int eval() { return 1; } };
    struct Neg : Expr { Expr *inner; Neg(Expr *e) : inner(e) { } int eval() { return -inner->eval(); } };
    int main() { return (new Neg(new Neg(new Num())))->eval(); }
  java: |
    interface Expr { int eval(); }
    record Num(int n) implements Expr { public int eval() { return n; } }
    record Neg(Expr inner) implements Expr { public int eval() { return -inner.eval(); } }
    class Main { int run() { return new Neg(new Neg(new Num(1))).eval(); } }
  py: |
    class Num:
        def eval(self): return 1
    class Neg:
        def __init__(self, inner): self.inner = inner
        def eval(self): return -self.inner.eval()
    Neg(Neg(Num())).eval()

each method that may be meant goes on:
  rule: {require_constructs: [recursion]}
  cpp: |
    struct Tree { vector<shared_ptr<Tree>> kids;
      int size() { for (auto it = kids.begin(); it != kids.end(); ++it) (*it)->size(); return 1; } };
  java: "class Tree { Tree next() { return null; } int size() { return a ? 0 : next().size(); } }"
  py: |
    class Node:
        def __init__(self, left): self.left = left
        def height(self): return 1 + self.left.height() if self.left else 1
    class Tree:
        def height(self): return self.root.height() if self.root else 0

what else is asked of an object shows that it is a list:
  rule: *no_recursion
  py: |
    class Stack:
        def __init__(self, items, engine): self.items, self.engine = items, engine
        def push(self, x): self.items.append(x)
        def pop(self): return self.items.pop() if self.items else None
        def drive(self): self.engine.drive()

what else is asked of an object shows that it is a node:
  rule: *no_recursion
  py: |
    class Node:
        def __init__(self, value, rest): self.value, self.rest = value, rest
        def remove(self, x):
            if self.rest.value != x: self.rest.remove(x)  # BAD

a loop is no recursion:
  rule: {require_constructs: [recursion]}
  c cpp: "int g(void) { return 1; } int f(void) { return g(); } // MISSING"
  java: "class A { List<A> all; int size() { return all.size(); } } // MISSING"
  py: "class A:\n  def pop(self): return self.items.pop()  # MISSING"

# Calls

the program's function calls the library's:
  rule: &no_sort {ban_calls: [sort, qsort, sorted]}
  c: "void sort(int *a) { qsort(a, 2, 4, 0); } // BAD"
  cpp: |
    void sort(vector<int> &v) { std::sort(v.begin(), v.end()); } // BAD
    void order(vector<int> &v) { sort(v.begin(), v.end()); } // BAD
    void other(list<int> &v) { v.sort(); std::ranges::sort(v); } // BAD
    struct Bag { list<int> all; void sort() { all.sort(); } }; // BAD
  java: |
    class A {
      static void sort(int[] a) { Arrays.sort(a); } // BAD
      static void sort(List<Integer> a) { a.sort(null); } // BAD
    }
  py: |
    def sort(xs): xs.sort()  # BAD

the program's method calls the library's:
  rule: *no_sort
  java: "class Bag { List<Integer> all; void sort() { all.sort(null); } } // BAD"
  py: |
    class Bag:
        def __init__(self, items): self.items = items
        def sort(self): self.items.sort()  # BAD

the program's function is not the library's:
  rule: *no_sort
  c cpp: |
    struct state { int sorted; };
    void sort(int *a) { }
    int main(void) { int a[2], qsort = 0; struct state s; sort(a); return s.sorted + qsort; }
  cpp: |
    namespace mine { void sort(int *a) { } }
    struct Bag { void sort() { } };
    enum class Order { sorted }; Order order = Order::sorted;
    void f(Bag &b, Bag *p, int *a) { b.sort(); p->sort(); mine::sort(a); ::sort(a); }
  java: |
    class Bag { void sort() { } static void sort(int[] a) { } }
    class A { void f(Bag b) { boolean sorted = true; b.sort(); new Bag().sort(); Bag.sort(null); } }
  py:
    main.py: |
      import order
      from order import sort
      class Bag:
          def sort(self): pass
      def f(xs, sorted=False):
          sort(xs); order.sort(xs); Bag().sort()
          return g(sorted=sorted)
    order.py: "def sort(xs): return xs"

under another name:
  rule: *no_sort
  c cpp: "void (*order)() = qsort; // BAD"
  cpp: |
    using std::sort;
    namespace s = std;
    void f(int *a) { sort<int *>(a, a + 2); } // BAD
    void g(int *a) { s::sort(a, a + 2); } // BAD
  java: |
    import static java.util.Arrays.sort;
    class A {
      void f(int[] a) { sort(a); } // BAD
      Consumer<int[]> order = Arrays::sort; // BAD
      void g(List<Integer> a) { int sort = 0; a.stream().sorted(); } // BAD
    }
  py: |
    from numpy import sort as arrange
    import numpy as np
    order = sorted  # BAD
    def f(xs): return arrange(xs)  # BAD
    def g(xs): return np.sort(xs)  # BAD
    def h(rows): return map(sorted, rows)  # BAD
    def i(xs): later = xs.sort  # BAD
    def j(xs): list.sort(xs)  # BAD
    def k(xs): getattr(xs, "sort")()  # BAD
    def sorted_too(xs): return order(xs)  # BAD

a variable named after the function:
  rule: {ban_calls: [max]}
  java: "class A { void f() { int max = Math.max(1, 2); } } // BAD"
  cpp: "void f() { int max = std::max(1, 2); } // BAD"
  py: |
    max = max(1, 2)  # BAD
    print(max)
    def top(xs):
        max = 0
        return max

a function that replaces the library's:
  rule: {ban_calls: [sum]}
  py: |
    theirs = sum  # BAD
    def sum(xs): return theirs(xs)  # BAD
    print(sum([1]))

a full name bans only that function:
  rule: {ban_calls: [Arrays.sort, math.sqrt, list.count, "std::swap"]}
  cpp: |
    using namespace std;
    void f(int a, vector<int> v) { v.swap(v);
      swap(a, a); } // BAD
  java: |
    import static java.util.Arrays.*;
    class A { void f(int[] a, List<Integer> b) { b.sort(null); Collections.sort(b);
      sort(a); } } // BAD
  py: |
    import cmath, math as m
    from math import *
    cmath.sqrt(2), "a".count("a")
    m.sqrt(2)  # BAD
    sqrt(2)  # BAD
    [1].count(1)  # BAD
    def f(xs): return xs.count(1)  # UNSURE

a module is no function:
  rule: {ban_calls: [random, time]}
  py: |
    import random, time
    time.sleep(random.randint(1, 2))
    random.random()  # BAD

# Global variables

constants and fields:
  rule: &no_globals {ban_constructs: [global-variable]}
  c cpp: |
    const int MAX = 5; static const char *NAME = "a"; const int DAYS[] = {31, 28};
    enum { RED, GREEN }; struct point { int x, y; }; typedef int Row[3];
    int f(void); extern int theirs;
    int g(void) { static int calls; int n = MAX; return n + ++calls; }
  cpp: |
    constexpr double RATE = 0.5; const vector<string> NAMES = {"a"};
    class A { static const int LIMIT = 3; int own; };
    void f() { vector<string> copy = NAMES; copy.push_back("b"); }
  java: |
    interface Limits { int TOP = 3; }
    enum Colour { RED, GREEN }
    record Point(int x, int y) { }
    class A {
      static final int MAX = 5; static final int[] DAYS = {31, 28}; int own;
      static final Scanner IN = new Scanner(System.in); static final Point ORIGIN = new Point(0, 0);
      int f() { int[] copy = DAYS.clone(); copy[0] = own++; return IN.nextInt() + DAYS[0]; }
    }
  py: |
    MAX = 5
    rate = 0.5 * MAX
    DAYS = [31, 28]
    WORDS = "a b".split()
    NAMES = {}
    NAMES["a"] = 1
    Pair = namedtuple("Pair", "a b")
    class Colour(Enum):
        red = 1
    @dataclass
    class Point:
        x: int = 0
        seen: list = field(default_factory=list)
        def move(self):
            self.x += 1
            self.seen.append(self.x)
    class Account:
        balance = 0
        def add(self): self.balance += 1
    def f():
        days = DAYS[:]
        days[0] = Pair(MAX, rate)
        return WORDS, NAMES, Colour.red
    if __name__ == "__main__":
        total = int(input())
        for n in DAYS: total += n

state that functions share:
  rule: *no_globals
  c cpp: |
    int count; // BAD
    static int board[3][3]; // BAD
    const char *name = "a"; // BAD
    void f(void) { name = "b"; }
  cpp: |
    class A { static int made; }; // BAD
    namespace game { vector<int> scores; } // BAD
  java: |
    class Tally { int n; void add() { n++; } }
    class A {
      static int count; // BAD
      static final int[] COUNTS = new int[3]; // BAD
      static final List<String> SEEN = new ArrayList<>(); // BAD
      static final Tally TALLY = new Tally(); // BAD
      void f() { COUNTS[0]++; SEEN.add("a"); TALLY.add(); }
    }
  py: |
    count = 0  # BAD
    SEEN = []  # BAD
    BOARD = [[0]]  # BAD
    name = input()  # BAD
    class Tally:
        made = 0  # BAD
        all = []  # BAD
        def __init__(self):
            Tally.made += 1
            self.all.append(self)
        def add(self): self.n = 1
    TALLY = Tally()  # BAD
    def mark(board): board[0][0] = 1
    def f():
        global count
        global late  # BAD
        count = late = 1
        SEEN.append(name)
        mark(BOARD)
        TALLY.add()

a ban on a global shape spares constants:
  rule: {ban_variables: [{scope: global}]}
  c cpp: "const int MAX = 1;\nint n; // BAD"
  java: "class A { static final int MAX = 1;\nstatic int n; } // BAD"
  py: "MAX = 1\nn = 0  # BAD\ndef f():\n  global n\n  n += MAX"

# Constructs

every kind of for:
  rule: {ban_constructs: [for]}
  c cpp: "void f(void) { while (0) { }\nfor (;;) { } } // BAD"
  cpp: "void f(vector<int> v) { for (int n : v) { } } // BAD"
  java: "class A { void f(int[] a) { for (int n : a) { } } } // BAD"
  py: |
    a = [x for x in "ab"]  # BAD
    b = {x: 1 for x in a}  # BAD
    c = sum(1 for x in a)  # BAD
    d = "for x in a"
    async def f():
        async for x in a: pass  # BAD

a type with fields:
  rule: {ban_constructs: [struct]}
  c cpp: "struct point { int x; }; // BAD"
  cpp: "class Point { int x; }; // BAD"
  java: |
    class Main { static int n; }
    class Point { int x; } // BAD
    record Pair(int a) { } // BAD
  py: |
    class Point: pass  # BAD
    Pair = namedtuple("Pair", "a b")  # BAD

a ternary:
  rule: {ban_constructs: [ternary]}
  c cpp: "int f(int n) { return n ? 1 : 0; } // BAD"
  java: "class A { List<?> a;\nint f(int n) { return n > 0 ? 1 : 0; } } // BAD"
  py: "a = [x for x in 'ab' if x]\nb = 1 if a else 0  # BAD"

# Variables and functions

two dimensions:
  rule: {ban_variables: [{min_dimensions: 2}]}
  c cpp: |
    typedef int Row[2]; char *names[2];
    Row grid[2]; // BAD
    int main(int argc, char *argv[]) { }
  cpp: |
    void f(int n) { vector<int> row(n);
      vector<vector<int>> grid(n); } // BAD
  java: |
    class A { int[] row;
      int[] grid[]; // BAD
      List<ArrayList<Integer>> rows; // BAD
      void f() { var cells = new int[2][2]; } } // BAD
  py: |
    def read(): return [1, 2], 3
    row, n = read()
    counts = [n, len(row)]
    pairs = [(i, x) for i, x in enumerate(row)]
    grid = [[0] * 2 for _ in row]  # BAD
    rows = []  # BAD
    rows.append(row)

a required board:
  rule: {require_variables: [{name: board, scope: global, type: char, dimensions: 2}]}
  c cpp: "char board[3][3];"
  java: "class A { static char[][] board; }"
  py: |
    def empty():
        rows = []
        for _ in range(3): rows.append([" "] * 3)
        return rows
    board = empty()

a board of another shape:
  rule: {require_variables: [{name: board, dimensions: 2}]}
  c cpp: "char board[9]; // BAD"
  java: "class A { static char[] board; } // BAD"
  py: "board = [' '] * 9  # BAD"

a board whose shape is not shown:
  rule: {require_variables: [{name: board, dimensions: 2}]}
  cpp: "auto board = load(); // UNSURE"
  java: "class A { void f() { var board = Files.load(); } } // UNSURE"
  py: "board = numpy.full((3, 3), ' ')  # UNSURE"

a table of any name whose shape is not shown:
  rule: &any_table {require_variables: [{dimensions: 2}]}
  cpp: "auto grid = load(); int first = grid[0][0]; // UNSURE"
  py: |
    grid = numpy.zeros((3, 3))  # UNSURE
    grid[1, 1] = 5
    rows = list(csv.reader(open("a")))  # UNSURE
    print(rows[0][1])

a row from a library is no table:
  rule: *any_table
  py: |
    row = numpy.zeros(9)  # MISSING
    row[4] = 5

a declaration is no definition:
  rule: {require_functions: [area]}
  c cpp: "double area(double); // MISSING"
  java: "interface Shape { double area(); } // MISSING"
  py: "area = 3  # MISSING"

every kind of function:
  rule: {require_functions: [area]}
  c: "int area(r) int r; { return r; }"
  cpp: "struct Disc { double area(); }; double Disc::area() { return 1; }"
  java: "class Disc { double area() { return 1; } }"
  py: "area = lambda r: r * r"

imports:
  rule: {ban_headers: [os, java.util.HashMap, java.io]}
  java: |
    import java.util.*;
    class A { Scanner in;
      Object a = new HashMap<>(); // BAD
      java.io.File f; } // BAD
  py: |
    import ossaudiodev
    import sys, os.path as p  # BAD
    from os import path  # BAD
    __import__("os")  # BAD

# Names and idioms that only look like something else

a script names its result after the function:
  rule: *no_recursion
  py: |
    def factorial(n):
        return 1 if n < 2 else n * factorial(n - 1)  # BAD
    factorial = factorial(5)

a script names its result after the library's function:
  rule: {ban_calls: [sum, max, min], ban_constructs: [global-variable]}
  py: |
    def total(xs): return sum(xs)  # BAD
    def largest(xs): return max(xs)  # BAD
    def smallest(xs): return min(xs)
    min = lambda xs: xs[0]
    sum = total([1, 2])
    max = largest([1, 2])

the largest number is no call of max:
  rule: {ban_calls: [max, min]}
  cpp: |
    int main() {
      std::cin.ignore(std::numeric_limits<std::streamsize>::max(), 10);
      int best = numeric_limits<int>::min();
      return std::max(best, numeric_limits<int>::min()); // BAD
    }
  java: "class A { int best = Integer.MAX_VALUE; }"

a macro's block is no loop:
  rule: {ban_constructs: [do]}
  c cpp: |
    void f(int a) {
      do { a++; } while (0);
      do { a++; } while (a < 0); // BAD
    }

# What a program does, where its declarations do not say

new rows that are indexed as a table:
  rule: {require_variables: [{name: grid, type: int, dimensions: 2}]}
  c: "void f(void) { int **grid = malloc(8); grid[0] = malloc(4); grid[0][0] = 1; }"
  cpp: "void f(int n) { int **grid = rows(n); grid[0] = new int[n]; grid[0][0] = 1; }"
  java: "class A { void f() { List<List<Integer>> grid = new ArrayList<>(); } }"
  py: |
    class Game:
        def __init__(self): self.grid = [[0] * 3 for _ in range(3)]

a table that is indexed elsewhere:
  rule: {require_variables: [{name: grid, type: int, dimensions: 2}]}
  c: |
    void set(int **cells) { int *row = cells[0]; row[0] = 1; }
    void f(void) { int **grid = (int **) malloc(8); set(grid); }
  cpp: "void f(int n, int m) { vector<vector<int>> grid(n, vector<int>(m)); }"
  c cpp: "struct table { int *grid[3]; }; int f(struct table *t) { return *(*(t->grid + 1) + 2); }"

pointers that are no table:
  rule: *any_table
  c cpp: |
    void grow(int **row) { *row = malloc(8); (*row)[1] = 0; } // MISSING

texts that may be the rows of a table:
  rule: *any_table
  c cpp: 'int f(void) { char *maze[] = {"#.", ".#"}; return maze[0][1]; } // UNSURE'
  c: "void f(void) { char **board = malloc(8); board[0] = malloc(1); board[0][0] = 'X'; }"

a ban on tables may mean those of pointers:
  rule: {ban_variables: [{min_dimensions: 2}]}
  c cpp: "void f(int **grid) { grid[0][0] = 1; } // UNSURE"

a ban on arrays leaves memory that is allocated:
  rule: {ban_variables: [{min_dimensions: 1}]}
  c cpp: "void f(void) { int *row = malloc(8); row[0] = 1; }"

the library's struct is not the program's:
  rule: {require_constructs: [struct]}
  c cpp: "int f(void) { struct tm *now = localtime(0); return now->tm_year; } // MISSING"
  c: "typedef struct { int x; } Point;"

a method that the language calls:
  rule: *no_recursion
  java: |
    class A { A rest; public String toString() { return rest == null ? "" : rest + ","; } } // BAD
    class B { B rest; public String toString() { return rest == null ? "" : String.valueOf(rest); } } // BAD
    class C { C rest; StringBuilder b;
      public String toString() { if (rest != null) b.append(rest); return ""; } } // BAD
  py: |
    class A:
        def __init__(self, x, rest=None): self.x, self.rest = x, rest
        def __repr__(self): return str(self.x) + (str(self.rest) if self.rest else "")  # BAD
        def __eq__(self, other): return other and self.x == other.x and self.rest == other.rest  # BAD
        def __contains__(self, x): return self.rest is not None and x in self.rest  # BAD
        def __getitem__(self, at): return self.rest[at - 1] if at else self.x  # BAD
        def __hash__(self): return hash((self.x, self.rest))  # BAD
        def __iter__(self):
            if self.rest: yield from self.rest  # BAD
    class B:
        def __init__(self): self.kids = [B()]  # BAD
        def __repr__(self): return f"{self.kids!r}"  # BAD
        def __str__(self): return ",".join(map(str, self.kids))  # BAD
    class C:
        def grow(self): self.rest = C()
        def __str__(self): return "%s" % self.rest if self.rest else ""  # BAD
        def __repr__(self): return "{}".format(self.rest)
    A(1, A(2))

a link that nothing shows to be set:
  rule: *no_recursion
  py: |
    class Node:
        def __init__(self, x, next=None):
            self.x = x
            self.next = next
        def __str__(self): return str(self.x) + (str(self.next) if self.next else "")  # UNSURE
        def __eq__(self, other): return other and self.x == other.x and self.next == other.next  # UNSURE

a link that only the program's own class can be:
  rule: *no_recursion
  py: |
    class Pair:
        def __len__(self): return 1 + len(self.rest) if self.rest.is_full() else 1  # BAD
        def is_full(self): return True

plain fields are printed and compared:
  rule: *no_recursion
  py: |
    class Card:
        def __init__(self, rank, note=None): self.rank, self.note = rank, note
        def __str__(self): return f"{self.rank}" if self.rank > 1 else "Ace"
        def __repr__(self): return str(self)
        def __eq__(self, other): return isinstance(other, Card) and self.rank == other.rank
        def __ne__(self, other): return not self == other
    class Hand:
        def __init__(self, cards): self.cards = cards
        def __len__(self): return len(self.cards)
        def __str__(self): return ",".join(str(card) for card in self.cards)
        def __iter__(self):
            for card in self.cards: yield card
