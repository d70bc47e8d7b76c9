"""Reads {tables, routines, statements} as JSON, and prints a line for each statement: the table columns that it
references according to ZetaSQL, Google's own analyzer, or why ZetaSQL cannot resolve it.

A column is referenced if the text names it or the result holds it. One that only passes through a `*` is not.
"""

import json
import re
import sys
from collections import defaultdict

import zetasql_cache
from zetasql.core.exceptions import ServerError
from zetasql.core.local_service import ZetaSqlLocalService
from zetasql.types import LanguageOptions
from zetasql.wasi._pb2.zetasql.local_service import local_service_pb2 as service
from zetasql.wasi._pb2.zetasql.proto.simple_catalog_pb2 import SimpleCatalogProto

given = json.load(sys.stdin)
client = ZetaSqlLocalService.get_instance().wasm_client
language = LanguageOptions.maximum_features().to_proto()
language.product_mode = "PRODUCT_EXTERNAL"
language.ClearField("supported_statement_kinds")
language.reserved_keywords[:] = ["QUALIFY"]

KINDS = {"INTEGER": "INT64", "FLOAT": "DOUBLE", "FLOAT64": "DOUBLE", "BOOLEAN": "BOOL", "RECORD": "STRUCT"}
PSEUDO_COLUMNS = {"_TABLE_SUFFIX": "STRING", "_PARTITIONTIME": "TIMESTAMP", "_PARTITIONDATE": "DATE"}
CALL = re.compile(r"((?:(?:`[^`\n]+`|\w+)\.)*(?:`[^`\n]+`|\w+))\s*\(")


def ask(method, **request):
    message = getattr(service, f"{method}Request")(**request)
    return client.call_grpc_func(f"ZetaSqlLocalService_{method}", message, getattr(service, f"{method}Response"))


def scalar(kind):
    return {"type_kind": f"TYPE_{KINDS.get(kind, kind)}"}


def array(element):
    return {"type_kind": "TYPE_ARRAY", "array_type": {"element_type": element}}


def struct(fields):
    members = [{"field_name": name, "field_type": kind} for name, kind in fields]
    return {"type_kind": "TYPE_STRUCT", "struct_type": {"field": members}}


def type_of_field(field):
    nested = [(each["name"], type_of_field(each)) for each in field.get("fields", [])]
    element = struct(nested) if nested else scalar(field["type"])
    return array(element) if field.get("mode") == "REPEATED" else element


def type_of_argument(data_type):
    if "arrayElementType" in data_type:
        return array(type_of_argument(data_type["arrayElementType"]))
    if "structType" in data_type:
        return struct((it.get("name", ""), type_of_argument(it["type"])) for it in data_type["structType"]["fields"])
    return scalar(data_type["typeKind"])


def function(name, signature, names, body):
    """With a body, ZetaSQL works out the result's type at each call."""
    template = {"parse_resume_location": {"input": body, "byte_position": 0, "allow_resume": True}}
    template |= {"templated_sql_function_argument_name": names, "group": "Templated_SQL_Function"}
    return {"name_path": [name], "mode": "SCALAR", "signature": [signature], **(template if body else {"group": "UDF"})}


class Catalog:
    """Holds what a text names, under the very spellings that it uses."""

    def __init__(self, renamed):
        self.root = SimpleCatalogProto(name="root", builtin_function_options={"language_options": language})
        self.added, self.columns, self.renamed = set(), {}, renamed
        # What BigQuery has beyond ZetaSQL.
        for name in ("INT", "INTEGER", "BIGINT"):
            self.root.named_type.add(name=name, type=scalar("INT64"))
        first, second = ({"kind": f"ARG_TYPE_ANY_{n}", "num_occurrences": 1} for n in (1, 2))
        for name in ("MIN_BY", "MAX_BY"):
            signature = {"argument": [first, second], "return_type": first}
            self.root.custom_function.add(name_path=[name], group="UDF", mode="AGGREGATE", signature=[signature])

    def holder(self, path):
        catalog = self.root
        for name in path[:-1]:
            catalog = next((it for it in catalog.catalog if it.name == name), None) or catalog.catalog.add(name=name)
        return catalog

    def add_named_in(self, sql, project):
        def find(kind, path):
            name = ".".join(path)
            name = name if name in given[kind] else f"{project}.{name}"
            if name in given[kind] and (kind, *path) not in self.added:
                self.added.add((kind, *path))
                return name

        position = 0
        while position < len(sql.encode()):
            resume = {"input": sql, "byte_position": position, "allow_resume": True}
            found = ask("ExtractTableNamesFromNextStatement", parse_resume_location=resume, options=language)
            position = found.resume_byte_position
            for path in (list(it.table_name_segment) for it in found.table_name):
                if name := find("tables", path):
                    self.add_table(path, name)
        for call in CALL.findall(sql):
            path = [part.strip("`") for part in re.findall(r"`[^`]+`|\w+", call)]
            if name := find("routines", path):
                self.add_routine(path, given["routines"][name])

    def add_table(self, path, name):
        columns = []
        for field in given["tables"][name]:
            full_name = f"{name}.{field['name']}"
            self.columns[full_name] = field["name"].lower()
            suffix = "_renamed" if full_name in self.renamed else ""
            columns.append({"name": field["name"] + suffix, "type": type_of_field(field)})
        columns += [{"name": it, "type": scalar(kind), "is_pseudo_column": True} for it, kind in PSEUDO_COLUMNS.items()]
        self.holder(path).table.add(name=name, name_in_catalog=path[-1], column=columns)

    def add_routine(self, path, routine):
        if routine["routineType"] != "SCALAR_FUNCTION" or routine["language"] != "SQL":
            return
        body, arguments = routine["definitionBody"], routine.get("arguments", [])
        types = [
            {"kind": "ARG_TYPE_FIXED", "type": type_of_argument(it["dataType"]), "num_occurrences": 1}
            if "dataType" in it
            else {"kind": "ARG_TYPE_ARBITRARY", "num_occurrences": 1}
            for it in arguments
        ]
        signature = {"argument": types, "return_type": {"kind": "ARG_TYPE_ARBITRARY"}}
        names = [it["name"] for it in arguments]
        self.holder(path).custom_function.add(**function(path[-1], signature, names, f"({body}\n)"))
        self.add_named_in(f"SELECT ({body}\n)", routine["routineReference"]["projectId"])

    def add_temporary(self, created):
        body = f"({created.code}\n)" if created.language == "SQL" else None
        name = created.parent.name_path[-1]
        for argument in created.signature.argument:
            argument.num_occurrences = 1
        self.root.custom_function.add(**function(name, created.signature, created.argument_name_list, body))


def resolve(sql, project, renamed=()):
    """The text's query, which may follow temporary functions, and the columns of its tables."""
    catalog = Catalog(renamed)
    catalog.add_named_in(sql, project)
    options = {
        "language_options": language,
        "default_timezone": "UTC",
        "allow_undeclared_parameters": True,
        "query_parameters": [{"name": "submission_date", "type": scalar("DATE")}],
        "parse_location_record_type": "PARSE_LOCATION_RECORD_FULL_NODE_SCOPE",
        "create_new_column_for_each_projected_output": True,
        "prune_unused_columns": True,
    }
    position = 0
    while True:
        resume = {"input": sql, "byte_position": position, "allow_resume": True}
        answer = ask("Analyze", parse_resume_location=resume, options=options, simple_catalog=catalog.root)
        position, statement = answer.resume_byte_position, answer.resolved_statement
        if not statement.resolved_create_statement_node.HasField("resolved_create_function_stmt_node"):
            is_whole = position >= len(sql.encode()) and statement.HasField("resolved_query_stmt_node")
            return statement.resolved_query_stmt_node if is_whole else None, catalog.columns
        catalog.add_temporary(statement.resolved_create_statement_node.resolved_create_function_stmt_node)


def ids(columns):
    return [column.column_id for column in columns]


def option(node, name):
    return node.DESCRIPTOR.fields_by_name[name].enum_type.values_by_number[getattr(node, name)].name


def inner(node):
    """The node that one of the Any… wrappers holds."""
    while node.DESCRIPTOR.name.startswith("AnyResolved"):
        node = getattr(node, node.WhichOneof("node"))
    return node


def columns_of(scan):
    scan = inner(scan)
    return scan.column_list if hasattr(scan, "column_list") else columns_of(scan.parent)


def descendants(root):
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        for field, value in node.ListFields():
            kind = field.message_type.name if field.message_type else ""
            # The body of a function, in its call's info, numbers its columns afresh.
            if "Resolved" in kind and kind not in ("ResolvedColumnProto", "ResolvedFunctionCallInfoProto"):
                pending.extend([value] if hasattr(value, "ListFields") else value)


def columns_in_tree(query, sql):
    text = sql.encode()
    table_columns, copied_from, ctes = {}, defaultdict(list), {}
    used = [output.column.column_id for output in query.output_column_list]
    nodes = list(descendants(query))
    of_kind = defaultdict(list)
    for node in nodes:
        of_kind[node.DESCRIPTOR.name.removeprefix("Resolved").removesuffix("Proto")].append(node)

    def copy(columns, sources):
        for column, source in zip(ids(columns), ids(sources)):
            copied_from[column].append(source)

    for scan in of_kind["TableScan"]:
        for column in scan.parent.column_list:
            if column.name not in PSEUDO_COLUMNS:
                table_columns[column.column_id] = f"{scan.table.name}.{column.name}"
    for entry in of_kind["WithEntry"]:
        ctes[entry.with_query_name] = columns_of(entry.with_subquery)
    for scan in of_kind["WithRefScan"]:
        copy(scan.parent.column_list, ctes[scan.with_query_name])
    for scan in of_kind["SetOperationScan"] + of_kind["RecursiveScan"]:
        is_recursive = hasattr(scan, "recursive_term")
        for item in [scan.non_recursive_term, scan.recursive_term] if is_recursive else scan.input_item_list:
            copy(scan.parent.column_list, item.output_column_list)
            # All but UNION ALL compare whole rows.
            if option(scan, "op_type") != "UNION_ALL":
                used += ids(item.output_column_list)
    for subquery in of_kind["SubqueryExpr"]:
        if option(subquery, "subquery_type") != "EXISTS":
            used += ids(columns_of(subquery.subquery))

    def is_written(reference):
        span = reference.parent.parent.parse_location_range
        return span.end > span.start and b"*" not in text[span.start : span.end]

    # A `*` gives each column a new one, perhaps under a cast to the type of a union.
    mentions = defaultdict(int)
    for reference in of_kind["ColumnRef"]:
        mentions[reference.column.column_id] += 1
    for scan in of_kind["ProjectScan"]:
        for computed in scan.expr_list:
            source = inner(computed.expr)
            if source.DESCRIPTOR.name == "ResolvedCastProto":
                source = inner(source.expr)
            if source.DESCRIPTOR.name == "ResolvedColumnRefProto" and not is_written(source):
                copy([computed.column], [source.column])
                mentions[source.column.column_id] -= 1
    used += [column for column, count in mentions.items() if count > 0]

    reached = set()
    while used:
        if (column := used.pop()) not in reached:
            reached.add(column)
            used += copied_from[column]
    return {table_columns[column] for column in reached if column in table_columns}


def needed_among(columns, sql, project):
    """Those without whose names the text no longer resolves."""
    try:
        return resolve(sql, project, columns) and []
    except ServerError:
        half = len(columns) // 2
        parts = [columns[:half], columns[half:]]
        return [it for part in parts for it in needed_among(part, sql, project)] if half else columns


def answer(sql, project):
    query, columns = resolve(sql, project)
    if not query:
        return {"error": "Not a single query"}
    referenced = columns_in_tree(query, sql)
    # The tree keeps no trace of a name in `* EXCEPT` or `* REPLACE`.
    words = set(re.findall(r"\w+", sql.lower())) if re.search(r"\*\s*(EXCEPT|REPLACE)", sql, re.I) else ()
    others = [column for column, name in columns.items() if name in words and column not in referenced]
    return {"columns": sorted(referenced.union(others and needed_among(others, sql, project)))}


for statement in given["statements"]:
    try:
        print(json.dumps(answer(statement["sql"], statement["project"])))
    except ServerError as error:
        print(json.dumps({"error": str(error)}))
