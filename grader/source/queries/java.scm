; Java.

; Definitions

[(class_declaration) (interface_declaration) (enum_declaration) (record_declaration)] @class
(class_declaration (superclass (_) @class.base)) @class
(_ (super_interfaces (type_list (_) @class.base))) @class
(interface_declaration (extends_interfaces (type_list (_) @class.base))) @class
(object_creation_expression type: (_) @class.base (class_body) @class)
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)] @block

(method_declaration type: (_) @function.type name: (_) @function.name parameters: (_) @function.parameters) @function
(method_declaration body: (_) @function.body) @function
(constructor_declaration name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(lambda_expression body: (_) @function.body @function.result) @function
(lambda_expression parameters: [(formal_parameters) (inferred_parameters)] @function.parameters) @function
(lambda_expression parameters: (identifier) @function.parameter @parameter @parameter.name) @function
(inferred_parameters (identifier) @parameter @parameter.name)
(formal_parameter type: (_) @parameter.type name: (_) @parameter.name) @parameter
(formal_parameter dimensions: (_) @parameter.dimensions) @parameter
(spread_parameter (variable_declarator name: (_) @parameter.name @parameter.rest)) @parameter

(local_variable_declaration type: (_) @variable.type declarator: (_ name: (_) @variable.name) @variable)
(field_declaration type: (_) @variable.type declarator: (_ name: (_) @variable.name) @variable)
(constant_declaration type: (_) @variable.type declarator: (_ name: (_) @variable.name) @variable @variable.static @variable.constant)
(field_declaration (modifiers "static" @variable.static) declarator: (_) @variable)
(_ (modifiers "final" @variable.constant) declarator: (_) @variable)
(variable_declarator dimensions: (_) @variable.dimensions) @variable
(variable_declarator value: (_) @variable.value) @variable
(enhanced_for_statement type: (_) @variable.type name: (_) @variable @variable.name value: (_) @variable.each)
(resource type: (_) @variable.type name: (_) @variable.name) @variable
(catch_formal_parameter (catch_type) @variable.type name: (_) @variable.name) @variable
(instanceof_expression right: (_) @variable.type name: (_) @variable @variable.name)
(record_declaration (formal_parameters (formal_parameter type: (_) @variable.type name: (_) @variable.name) @variable))
(enum_constant name: (_) @variable.name @variable.unlisted) @variable

; Imports. A class that is named in full, or through `import ....*`, counts as imported.

(package_declaration [(identifier) @namespace (scoped_identifier scope: (identifier) @namespace)])
(import_declaration [(identifier) (scoped_identifier)] @import.path @ignored) @import
(import_declaration (scoped_identifier name: (_) @import.name)) @import
(import_declaration (asterisk) @import.all) @import
([(scoped_type_identifier) (field_access)] @import @import.path
 (#match? @import "^javax?([.][a-z][a-z0-9]*)+[.][A-Z][A-Za-z0-9]*$"))
([(type_identifier) (identifier)] @imported (#match? @imported "^[A-Z]"))

; Expressions

(identifier) @name
[(marker_annotation) (annotation)] @ignored
(switch_label (identifier) @ignored)
(labeled_statement (identifier) @ignored)
(break_statement (identifier) @ignored)
(continue_statement (identifier) @ignored)
(this) @self
(super) @super
(method_invocation name: (_) @call.name arguments: (_) @call.arguments) @call
(method_invocation object: (_) @call.object) @call
(object_creation_expression type: (_) @call.type arguments: (_) @call.arguments) @call
(expression_statement (method_invocation) @call @call.discarded)
(field_access object: (_) @member.object field: (_) @member.name) @member
(method_reference . (_) @member.object (identifier) @member.name @member.method .) @member
(method_reference . (_) @call.type "new") @call
(array_access array: (_) @item.of) @item
(parenthesized_expression (_) @either.value) @either
(ternary_expression consequence: (_) @either.value alternative: (_) @either.value) @either
(cast_expression type: (_) @cast.type value: (_) @cast.value) @cast
[(array_initializer) (array_creation_expression)] @collection
(array_creation_expression type: (_) @collection.type) @collection
(binary_expression left: (_) @sum.operand ["+" "-" "*" "/" "%"] right: (_) @sum.operand) @sum
(unary_expression "-" operand: (_) @sum.operand) @sum
([(binary_expression left: (_) @implicit.object "+" right: (_) @implicit.object)
  (assignment_expression "+=" right: (_) @implicit.object)] @implicit
 (#set! method "toString") (#set! items "toString"))
((method_invocation name: (_) @_name arguments: (argument_list (_) @implicit.object)) @implicit
 (#match? @_name "^(valueOf|toString|append|print|println|printf|format|formatted)$")
 (#set! method "toString") (#set! items "toString"))
((method_invocation object: (_) @_class name: (_) @_name arguments: (argument_list (_) @implicit.object)) @implicit
 (#match? @_class "Objects$") (#match? @_name "^hash(Code)?$") (#set! method "hashCode") (#set! items "hashCode"))

((decimal_integer_literal) @literal (#match? @literal "[0-9]$") (#set! type "int"))
((decimal_floating_point_literal) @literal (#match? @literal "[0-9]$") (#set! type "double"))
((character_literal) @literal (#set! type "char"))
((string_literal) @literal (#set! type "String"))
([(true) (false)] @literal (#set! type "boolean"))

(assignment_expression left: (_) @assignment.target right: (_) @assignment.value) @assignment
(update_expression (_) @assignment.target) @assignment
(return_statement (_) @return.value) @return

; Constructs

([(for_statement) (enhanced_for_statement)] @construct (#set! construct "for"))
((while_statement) @construct (#set! construct "while"))
((do_statement) @construct (#set! construct "do"))
((switch_expression) @construct (#set! construct "switch"))
((ternary_expression) @construct (#set! construct "ternary"))
((break_statement) @construct (#set! construct "break"))
((continue_statement) @construct (#set! construct "continue"))
((record_declaration) @construct (#set! construct "struct"))
; Every program has a class. One whose objects hold data is what C calls a struct.
((class_declaration (class_body (field_declaration) @_field)) @construct
 (#not-match? @_field "^[^=]*\\bstatic\\b") (#set! construct "struct"))
[(if_statement) (while_statement) (do_statement) (for_statement) (enhanced_for_statement)
 (switch_expression) (ternary_expression) (try_statement) (lambda_expression)] @branch
(binary_expression ["&&" "||"]) @branch
