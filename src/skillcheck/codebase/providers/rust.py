"""Rust."""

from __future__ import annotations

from skillcheck.codebase.facts import Fact
from skillcheck.codebase.providers.queries import outline_by_query

_QUERY = """
(attribute_item (attribute) @decorator)
(function_item name: (_) @name parameters: (_) @members) @function
((function_signature_item name: (_) @name parameters: (_) @members) @function
  (#set! trait "declaration"))
(parameter) @parameter
(parameter pattern: [(identifier) (self)] @name)
(self_parameter (self) @name) @parameter
((variadic_parameter) @parameter (#set! trait "variadic"))

([(struct_item name: (_) @name body: (field_declaration_list)? @members) @class
  (union_item name: (_) @name body: (_) @members) @class
  (enum_item name: (_) @name body: (_) @members) @enum]
  (#set! partial "an impl or a trait elsewhere may add to it"))
(field_declaration name: (_) @name) @variable
(enum_variant name: (_) @name value: (_)? @value) @variable
(trait_item name: (_) @name body: (_) @members) @class
(trait_item bounds: (_ [(type_identifier) (scoped_type_identifier) (generic_type)] @base))
((impl_item body: (_) @members) @class (#set! trait "extension")
  (#set! open "it is defined elsewhere"))
(impl_item trait: (_) @base)
(impl_item type: [
  (type_identifier) @name (primitive_type) @name (scoped_type_identifier name: (_) @name)
  (generic_type type: [(type_identifier) @name (scoped_type_identifier name: (_) @name)])
  (reference_type type: [(type_identifier) @name (generic_type type: (_) @name)])])
([(type_item name: (_) @name type: (_) @value) (associated_type name: (_) @name)] @class
  (#set! open "it is another name for a type"))

(const_item name: (_) @name value: (_)? @value) @variable
(static_item name: (_) @name value: (_)? @value) @variable
(mod_item name: (_) @name body: (_) @members) @namespace
((mod_item name: (_) @name !body) @namespace (#set! open "it is defined elsewhere"))
(foreign_mod_item body: (_ (_) @through))
(macro_definition name: (_) @name) @macro
([(macro_invocation) (expression_statement (macro_invocation))] @unlisted
  (#set! open "a macro may add to it"))

(use_declaration argument: (_) @through)
(scoped_use_list list: (_) @through)
(use_list (_) @through)
(scoped_use_list path: [(identifier) @name (_ name: (_) @name)] list: (_ (self))) @import
[(identifier) @name (scoped_identifier name: (_) @name) (use_as_clause alias: (_) @name)] @import
(use_wildcard "*" @name) @import
"""


def outline(source: bytes) -> Fact:
    return outline_by_query("rust", _QUERY, source)
