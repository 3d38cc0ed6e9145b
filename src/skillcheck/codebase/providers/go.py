"""Go."""

from __future__ import annotations

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers.queries import outline_by_query

_QUERY = """
(function_declaration name: (_) @name parameters: (_) @members) @function
((function_declaration !body) @function (#set! trait "declaration"))
(method_declaration name: (_) @name parameters: (_) @members) @function
(method_declaration receiver: (_ (_ type: [
  (type_identifier) @owner
  (generic_type type: (_) @owner)
  (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])])))
(parameter_declaration) @parameter
(parameter_declaration name: (identifier) @name)
((variadic_parameter_declaration name: (_)? @name) @parameter (#set! trait "variadic"))

(type_declaration (_) @through)
((type_spec name: (_) @name type: (struct_type (_) @members)) @class
  (#set! partial "any file of its package may give it methods"))
(type_spec name: (_) @name type: (interface_type) @members) @class
((type_spec name: (_) @name type: [
  (type_identifier) (qualified_type) (generic_type) (pointer_type) (function_type) (slice_type)
  (array_type) (map_type) (channel_type) (parenthesized_type)] @value) @class
  (#set! partial "any file of its package may give it methods"))
((type_alias name: (_) @name type: (_) @value) @class (#set! open "it is another name for a type"))
(field_declaration name: (field_identifier) @name) @variable
(field_declaration !name type: (_) @embedded)
(field_declaration !name type: [(type_identifier) @name (qualified_type name: (_) @name)]) @variable
((method_elem name: (_) @name parameters: (_) @members) @function (#set! trait "declaration"))
(type_elem (_) @embedded)

(const_declaration (_) @through)
(var_declaration (_) @through)
(var_spec_list (_) @through)
(const_spec (identifier) @name) @variable
(var_spec (identifier) @name) @variable
(const_spec value: (_ (_expression) @value))
(var_spec value: (_ (_expression) @value))
"""


def outline(source: bytes) -> Fact:
    return outline_by_query("go", _QUERY, source)
