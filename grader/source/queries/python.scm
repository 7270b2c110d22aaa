; Python.

; Definitions

(class_definition name: (_) @class.name) @class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @class.base)) @class
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @block

(function_definition name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(function_definition name: (_) @function.constructor (#eq? @function.constructor "__init__")) @function
(decorated_definition (decorator (identifier) @function.static) (function_definition) @function
 (#eq? @function.static "staticmethod"))
(decorated_definition (decorator (identifier) @function.classmethod) (function_definition) @function
 (#eq? @function.classmethod "classmethod"))
(decorated_definition (decorator (_) @function.property) (function_definition) @function
 (#match? @function.property "property$"))
(lambda body: (_) @function.body @function.result) @function
(lambda parameters: (_) @function.parameters) @function

(parameters (identifier) @parameter @parameter.name)
(lambda_parameters (identifier) @parameter @parameter.name)
(default_parameter name: (_) @parameter.name value: (_) @parameter.value) @parameter
(typed_default_parameter name: (_) @parameter.name value: (_) @parameter.value) @parameter
(typed_parameter . (identifier) @parameter.name) @parameter
(typed_parameter . (_ (identifier) @parameter.name @parameter.rest) type: (_)) @parameter
(list_splat_pattern (identifier) @parameter.name @parameter.rest) @parameter
(dictionary_splat_pattern (identifier) @parameter.name @parameter.rest) @parameter

; An annotation is believed where it names one type.
([(typed_parameter type: (_) @parameter.type) (typed_default_parameter type: (_) @parameter.type)] @parameter
 (#not-match? @parameter.type "[|\"'.]|Optional|Union|Any|object|Callable|^[A-Z]$"))
(assignment type: (_) @assignment.type
 (#not-match? @assignment.type "[|\"'.]|Optional|Union|Any|object|Callable|Final|ClassVar|^[A-Z]$")) @assignment
(type) @ignored

(assignment left: (_) @assignment.target) @assignment
(assignment right: (_) @assignment.value @either.value) @assignment @either
(assignment type: (_) @assignment.constant (#match? @assignment.constant "\\bFinal\\b")) @assignment
(decorated_definition (class_definition body: (_ (expression_statement (assignment type: (_)) @assignment @assignment.field))))
(augmented_assignment left: (_) @assignment.target @assignment.update right: (_) @assignment.value) @assignment
(named_expression name: (_) @assignment.target value: (_) @assignment.value @either.value) @assignment @either
(for_statement left: (_) @assignment @assignment.target @assignment.update right: (_) @assignment.each)
(for_in_clause left: (_) @assignment @assignment.target @assignment.update right: (_) @assignment.each)
(as_pattern . (_) @assignment.value alias: (_ (_) @assignment.target)) @assignment
(case_pattern (dotted_name . (identifier) @assignment @assignment.target .))
(delete_statement (subscript) @assignment @assignment.target)
(global_statement (identifier) @outer @outer.global)
(nonlocal_statement (identifier) @outer)

; Imports. `import os.path` binds `os`.

(import_statement name: (dotted_name) @import @import.path)
(import_statement name: (dotted_name . (identifier) @import @import.path @import.name))
(import_statement (aliased_import name: (_) @import.path alias: (_) @import.name) @import)
(import_from_statement module_name: (_) @import.package name: (dotted_name (identifier) @import @import.path @import.name))
(import_from_statement module_name: (_) @import.package (aliased_import name: (_) @import.path alias: (_) @import.name) @import)
(import_from_statement module_name: (_) @import.path (wildcard_import) @import.all) @import
(import_from_statement module_name: (_) @ignored)
(aliased_import name: (_) @ignored)
(import_statement name: (dotted_name (identifier) (identifier) @ignored))
(call function: (_) @_name arguments: (argument_list . (string (string_content) @import.path))
 (#match? @_name "^__import__$|import_module$")) @import

; Expressions

(identifier) @name
(call function: (_) @call.callee) @call
(call arguments: (argument_list) @call.arguments) @call
(call arguments: (generator_expression) @call.argument) @call
(expression_statement (call) @call @call.discarded)
(decorator [(identifier) (attribute)] @call.callee) @call
(keyword_argument name: (_) @keyword.name value: (_) @keyword.value) @keyword
[(list_splat) (dictionary_splat)] @spread
(call function: (identifier) @_name (#eq? @_name "super")) @super
(attribute object: (_) @member.object attribute: (_) @member.name) @member
(call function: (identifier) @_name
 arguments: (argument_list . (_) @member.object . (string (string_content) @member.name))
 (#eq? @_name "getattr")) @member
(subscript value: (_) @item.of) @item
(subscript subscript: (_) @item.key) @item
(subscript subscript: (integer) @item.index) @item
(subscript value: (_) @copy.of subscript: (slice)) @copy
(binary_operator left: (_) @copy.of right: (_) @copy.of) @copy
[(parenthesized_expression (_) @either.value) (await (_) @either.value)] @either
(conditional_expression . (_) @either.value (_) @either.value .) @either
(boolean_operator left: (_) @either.value right: (_) @either.value) @either
[(tuple) (expression_list) (pattern_list) (tuple_pattern) (list_pattern)] @tuple
(list_splat_pattern) @tuple @tuple.rest
((list) @collection (#set! type "list"))
((set) @collection (#set! type "set"))
((dictionary) @collection (#set! type "dict"))
(pair value: (_) @either.value) @either
((list_comprehension body: (_) @collection.element) @collection (#set! type "list"))
((set_comprehension body: (_) @collection.element) @collection (#set! type "set"))
((dictionary_comprehension body: (_) @collection.element) @collection (#set! type "dict"))
(generator_expression body: (_) @collection.element) @collection
([(string) (concatenated_string)] @literal (#set! type "str"))
([(integer) (float) (true) (false) (comparison_operator) (not_operator)] @literal (#set! type "int"))
(return_statement (_) @return.value) @return

; Methods that Python calls unasked

((call function: (identifier) @_name arguments: (argument_list . (_) @implicit.object)) @implicit
 (#eq? @_name "len") (#set! method "__len__"))
((call function: (identifier) @_name arguments: (argument_list . (_) @implicit.object)) @implicit
 (#eq? @_name "hash") (#set! method "__hash__") (#set! items "__hash__"))
((call function: (identifier) @_name arguments: (argument_list . (_) @implicit.object)) @implicit
 (#eq? @_name "repr") (#set! method "__repr__") (#set! items "__repr__"))
((call function: (_) @_name arguments: (argument_list (_) @implicit.object)) @implicit
 (#match? @_name "^(str|print|format)$|[.]format$")
 (#set! method "__str__") (#set! otherwise "__repr__") (#set! items "__repr__"))
((call function: (identifier) @_name arguments: (argument_list . (identifier) @implicit.each . (_) @implicit.object)) @implicit
 (#eq? @_name "map") (#eq? @implicit.each "str")
 (#set! method "__str__") (#set! otherwise "__repr__") (#set! items "__repr__"))
((binary_operator left: (string) "%" right: [(tuple (_) @implicit.object) (attribute) @implicit.object (identifier) @implicit.object]) @implicit
 (#set! method "__str__") (#set! otherwise "__repr__") (#set! items "__repr__"))
((interpolation expression: (_) @implicit.object !type_conversion) @implicit
 (#set! method "__str__") (#set! otherwise "__repr__") (#set! items "__repr__"))
((interpolation expression: (_) @implicit.object type_conversion: (_) @_how) @implicit (#eq? @_how "!s")
 (#set! method "__str__") (#set! otherwise "__repr__") (#set! items "__repr__"))
((interpolation expression: (_) @implicit.object type_conversion: (_) @_how) @implicit (#not-eq? @_how "!s")
 (#set! method "__repr__") (#set! items "__repr__"))
((comparison_operator . (_) @implicit.object ["==" "!="] (_) @_other .) @implicit
 (#not-eq? @_other "None") (#set! method "__eq__") (#set! items "__eq__"))
((comparison_operator ["in" "not in"] (_) @implicit.object .) @implicit (#set! method "__contains__"))
((comparison_operator . (_) @implicit.object "<") @implicit (#set! method "__lt__"))
((comparison_operator . (_) @implicit.object "<=") @implicit (#set! method "__le__"))
((comparison_operator . (_) @implicit.object ">") @implicit (#set! method "__gt__"))
((comparison_operator . (_) @implicit.object ">=") @implicit (#set! method "__ge__"))
((binary_operator . (_) @implicit.object "+") @implicit (#set! method "__add__"))
((binary_operator . (_) @implicit.object "-") @implicit (#set! method "__sub__"))
((binary_operator . (_) @implicit.object "*") @implicit (#set! method "__mul__"))
((subscript value: (_) @implicit.object) @implicit (#set! method "__getitem__") (#set! assigned "__setitem__"))
([(for_statement right: (_) @implicit.object) (for_in_clause right: (_) @implicit.object)
  (yield "from" (_) @implicit.object)] @implicit (#set! method "__iter__"))
((call function: (identifier) @_name arguments: (argument_list . (_) @implicit.object)) @implicit
 (#match? @_name "^(iter|list|tuple)$") (#set! method "__iter__"))

(if_statement condition: (attribute) @tested)
(elif_clause condition: (attribute) @tested)
(conditional_expression . (_) . (attribute) @tested)
(not_operator (attribute) @tested)
(boolean_operator (attribute) @tested)
(comparison_operator (attribute) @tested (none))

; Constructs

([(for_statement) (for_in_clause)] @construct (#set! construct "for"))
((while_statement) @construct (#set! construct "while"))
((match_statement) @construct (#set! construct "switch"))
((conditional_expression) @construct (#set! construct "ternary"))
((break_statement) @construct (#set! construct "break"))
((continue_statement) @construct (#set! construct "continue"))
((class_definition) @construct (#set! construct "struct"))
((call function: (_) @_name) @construct (#match? @_name "\\b(namedtuple|NamedTuple)$") (#set! construct "struct"))
[(if_statement) (while_statement) (for_statement) (for_in_clause) (match_statement)
 (conditional_expression) (boolean_operator) (try_statement) (yield) (lambda)] @branch
