; What C has and C++ has not: `f(a, b) int a, b; { ... }`.

(parameter_list (identifier) @parameter @parameter.name)
