; C, after the preprocessor. C++ is read with these patterns too.

; Definitions

(function_definition declarator: (_) @function.declarator body: (_) @function.body) @function
(function_definition type: (_) @function.type) @function
(parameter_declaration type: (_) @parameter.type) @parameter
(parameter_declaration type: (type_identifier) @parameter.bare) @parameter
(parameter_declaration declarator: (_) @parameter.declarator) @parameter

(struct_specifier body: (_)) @class
(union_specifier body: (_)) @class
(type_definition type: (_) @alias.type declarator: (_) @alias @alias.declarator)
[(compound_statement) (for_statement)] @block

(declaration declarator: (_) @variable @variable.declarator)
(declaration type: (_) @variable.type declarator: (_) @variable)
(field_declaration type: (_) @variable.type declarator: (_) @variable @variable.declarator)
(init_declarator value: (_) @variable.value) @variable
; Naming the kinds of these two children would add a quarter to the time that this file takes to load.
(declaration (_ "extern") @variable.extern declarator: (_) @variable)
(declaration (_ ["const" "constexpr"]) @variable.constant @variable.frozen declarator: (_) @variable)
(init_declarator (pointer_declarator (type_qualifier "const") @variable.constant)) @variable
(enumerator name: (_) @variable.name @variable.unlisted) @variable
(compound_literal_expression type: (_) @unnamed.type) @unnamed

; Expressions

(identifier) @name
(attribute_specifier) @ignored
(call_expression function: (_) @call.callee arguments: (_) @call.arguments) @call
(expression_statement (call_expression) @call @call.discarded)
(cast_expression type: (_) @_type value: (call_expression) @call @call.discarded (#eq? @_type "void"))
(field_expression argument: (_) @member.object field: (_) @member.name) @member
(field_expression "->" @member.arrow) @member
(subscript_expression argument: (_) @item.of) @item
(pointer_expression "*" @item.pointer argument: (_) @item.of) @item
(pointer_expression "&" @either.address argument: (_) @either.value) @either
(parenthesized_expression (_) @either.value) @either
(conditional_expression consequence: (_) @either.value alternative: (_) @either.value) @either
(cast_expression type: (_) @cast.type value: (_) @cast.value) @cast
(initializer_list) @collection
(binary_expression left: (_) @sum.operand operator: _ @_sign right: (_) @sum.operand (#any-of? @_sign "+" "-" "*" "/" "%")) @sum
(unary_expression "-" argument: (_) @sum.operand) @sum

; A plain 0 may be a pointer.
((number_literal) @literal (#match? @literal "^-?[1-9][0-9]*$") (#set! type "int"))
((number_literal) @literal (#match? @literal "[.][0-9]*$") (#set! type "double"))
((char_literal) @literal (#set! type "char"))
((string_literal) @literal (#set! type "char *"))

(assignment_expression left: (_) @assignment.target right: (_) @assignment.value) @assignment
(update_expression argument: (_) @assignment.target) @assignment
(return_statement (_) @return.value) @return

; Constructs

((goto_statement) @construct (#set! construct "goto"))
((for_statement) @construct (#set! construct "for"))
((while_statement) @construct (#set! construct "while"))
; `do { ... } while (0)` is how a macro holds statements, and repeats nothing.
((do_statement condition: (_) @_test) @construct (#not-match? @_test "^[(] *(0|false) *[)]$") (#set! construct "do"))
((switch_statement) @construct (#set! construct "switch"))
((conditional_expression) @construct (#set! construct "ternary"))
((break_statement) @construct (#set! construct "break"))
((continue_statement) @construct (#set! construct "continue"))
((struct_specifier) @construct (#set! construct "struct"))
(struct_specifier name: (_) @construct.named !body) @construct
