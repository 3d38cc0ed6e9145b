"""TypeScript."""

from __future__ import annotations

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers.queries import outline_by_query

QUERY = """
((export_statement declaration: (_) @through) (#set! trait "exported"))
(export_statement (decorator (_) @decorator))
(ambient_declaration (_) @through)
(expression_statement (internal_module) @through)
([(internal_module name: (_) @name body: (_)? @members)
  (module name: (_) @name body: (_)? @members)]
  @namespace (#set! partial "its declarations merge"))

(lexical_declaration (_) @through)
(variable_declaration (_) @through)
(variable_declarator name: (identifier) @name value: (_)? @value) @variable
(variable_declarator name: (object_pattern (shorthand_property_identifier_pattern) @name)) @variable
((variable_declarator name: [(object_pattern) (array_pattern)]) @unlisted
  (#set! open "it binds names by a pattern"))
(public_field_definition name: (_) @name value: (_)? @value) @variable
(public_field_definition (decorator (_) @decorator))
(property_signature name: (_) @name) @variable

[(variable_declarator value: [(arrow_function) (function_expression)])
 (public_field_definition value: [(arrow_function) (function_expression)])] @function
[(variable_declarator value: (_ parameters: (formal_parameters) @members))
 (public_field_definition value: (_ parameters: (formal_parameters) @members))]
[(variable_declarator value: (arrow_function parameter: (_) @argument))
 (public_field_definition value: (arrow_function parameter: (_) @argument))]
[(function_declaration name: (_) @name parameters: (_) @members)
 (generator_function_declaration name: (_) @name parameters: (_) @members)
 (method_definition name: (_) @name parameters: (_) @members)] @function
([(function_signature name: (_) @name parameters: (_) @members)
  (method_signature name: (_) @name parameters: (_) @members)
  (abstract_method_signature name: (_) @name parameters: (_) @members)] @function
  (#set! trait "declaration"))
[(required_parameter value: (_)? @value) (optional_parameter value: (_)? @value)] @parameter
(required_parameter pattern: (identifier) @name)
((optional_parameter pattern: (identifier) @name) (#set! trait "optional"))
((required_parameter pattern: (rest_pattern (identifier) @name)) (#set! trait "variadic"))
[(required_parameter (decorator (_) @decorator)) (decorator (_) @decorator)]

([(class_declaration name: (_) @name body: (_) @members)
  (abstract_class_declaration name: (_) @name body: (_) @members)] @class
  (#set! partial "its objects may be given other properties"))
[(class_declaration (decorator (_) @decorator))
 (abstract_class_declaration (decorator (_) @decorator))]
(_ (class_heritage [(extends_clause value: (_) @base) (implements_clause (_) @base)]))
((interface_declaration name: (_) @name body: (_) @members) @class
  (#set! partial "its declarations merge"))
(interface_declaration (extends_type_clause type: (_) @base))
((type_alias_declaration name: (_) @name value: (_) @value) @class
  (#set! open "it is another name for a type"))
(type_alias_declaration value: (object_type) @members)
(enum_declaration name: (_) @name body: (_) @members) @enum
[(enum_assignment name: (_) @name value: (_) @value) (property_identifier) @name (string) @name]
  @variable

(variable_declarator name: (identifier) value: (as_expression (object) @members "const")) @enum
(pair key: [(property_identifier) (string)] @name value: (_) @value) @variable
((shorthand_property_identifier) @name) @variable
([(spread_element) (pair key: (computed_property_name))] @unlisted
  (#set! open "it takes members from elsewhere"))

(import_statement (import_clause [
  (identifier) @name (namespace_import (_) @name)
  (named_imports [(import_specifier name: (_) @name !alias) (import_specifier alias: (_) @name)])]))
  @import
((export_statement [
  "*" @name (namespace_export (_) @name)
  (export_clause [(export_specifier name: (_) @name !alias) (export_specifier alias: (_) @name)])])
  @import (#set! trait "exported"))
[(import_statement source: (_) @value) (export_statement source: (_) @value)]
((expression_statement (assignment_expression left: (member_expression))) @unlisted
  (#set! open "it may export names by assignment"))
"""


def outline(source: bytes) -> Fact:
    return outline_by_query("typescript", QUERY, source)
