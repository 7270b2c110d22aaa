; What C++ adds to c.scm.

; Definitions

(class_specifier body: (_)) @class
(class_specifier (base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @class.base) body: (_)) @class
(struct_specifier (base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @class.base) body: (_)) @class
(namespace_definition name: (_) @namespace)
(enum_specifier name: (_) @namespace @namespace.enum)
(alias_declaration name: (_) @alias.name type: (_) @alias.type) @alias
(using_declaration "namespace" @import.all (_) @import.path @import.silent) @import
(using_declaration (qualified_identifier name: (_) @import.name) @import.path @import.silent) @import
(using_declaration (_) @ignored)

(friend_declaration (function_definition) @function @function.free)
(friend_declaration (declaration) @ignored)
((function_definition (function_declarator (destructor_name))) @function (#set! name "~"))
((function_definition (function_declarator (qualified_identifier (destructor_name)))) @function (#set! name "~"))
(lambda_expression body: (_) @function.body) @function
(lambda_expression declarator: (_ parameters: (_) @function.parameters)) @function
(optional_parameter_declaration type: (_) @parameter.type default_value: (_) @parameter.value) @parameter
(optional_parameter_declaration declarator: (_) @parameter.declarator) @parameter
(variadic_parameter_declaration declarator: (_) @parameter.declarator @parameter.rest) @parameter

(for_range_loop) @block
(for_range_loop type: (_) @variable.type declarator: (_) @variable @variable.declarator right: (_) @variable.each)
(catch_clause (parameter_list (parameter_declaration type: (_) @variable.type declarator: (_) @variable @variable.declarator)))
(catch_clause) @block
(template_parameter_list (parameter_declaration declarator: (identifier) @variable.name @variable.unlisted) @variable)
(lambda_capture_initializer left: (_) @variable.name @variable.unlisted right: (_) @variable.value) @variable
(structured_binding_declarator (identifier) @variable @variable.name @variable.unlisted)
(field_declaration (storage_class_specifier "static") @variable.static declarator: (_) @variable)
(field_declaration (_ ["const" "constexpr"]) @variable.constant @variable.frozen declarator: (_) @variable)

; Expressions

[(qualified_identifier) (template_function)] @name
; `numeric_limits<int>::max()` is how C++ spells a constant.
((call_expression function: (qualified_identifier) @_name) @ignored (#match? @_name "^(::)?(std *:: *)?numeric_limits *<"))
(this) @self
(field_initializer (field_identifier) @name @name.field)
(field_initializer (field_identifier) @assignment.target (_ (_) @assignment.value)) @assignment
(new_expression type: (_) @call.type @call.pointer) @call
(new_expression arguments: (_) @call.arguments) @call
((delete_expression (_) @implicit.object @implicit.arrow) @implicit (#set! method "~"))
(field_expression argument: (_) @item.of field: (_) @item.pointer (#eq? @item.pointer "second")) @item

; Constructs

((for_range_loop) @construct (#set! construct "for"))
((class_specifier) @construct (#set! construct "struct"))
(class_specifier name: (_) @construct.named !body) @construct
[(if_statement) (while_statement) (do_statement) (for_statement) (for_range_loop) (switch_statement)
 (conditional_expression) (try_statement) (delete_expression)] @branch
(binary_expression ["&&" "||" "and" "or"]) @branch
