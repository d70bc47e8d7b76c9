"""Answers the lines of `helios sql-lineage --ndjson` with sqlglot, parsing and qualifying each text once."""

import json
import logging
import sys

import sqlglot
from sqlglot import exp
from sqlglot.lineage import lineage
from sqlglot.optimizer.scope import traverse_scope

logging.disable(logging.CRITICAL)


def type_of(field):
    name = field["type"]
    if "fields" in field:
        name = "STRUCT<" + ", ".join(f"`{each['name']}` {type_of(each)}" for each in field["fields"]) + ">"
    return f"ARRAY<{name}>" if field.get("mode") == "REPEATED" else name


def schema_of(request):
    schema = {}
    for name, fields in request.get("schemas", {}).items():
        project, dataset, table = name.rsplit(".", 2)
        columns = {field["name"]: type_of(field) for field in fields}
        schema.setdefault(project, {}).setdefault(dataset, {})[table] = columns
    return schema


def sources_of(node):
    leaves = (leaf for leaf in node.walk() if isinstance(leaf.expression, exp.Table))
    return sorted({f"{exp.table_name(leaf.expression)}.{leaf.name.split('.')[-1]}" for leaf in leaves})


def answer(request):
    dialect = request.get("dialect", "bigquery")
    statements = [each for each in sqlglot.parse(request["sql"], dialect=dialect) if each]
    sources = (source for each in statements for scope in traverse_scope(each) for source in scope.sources.values())
    reads = sorted({exp.table_name(source) for source in sources if isinstance(source, exp.Table)})
    nodes = lineage(
        None,
        statements[-1].find(exp.Query),
        schema=schema_of(request),
        dialect=dialect,
        catalog=request.get("defaultProject"),
        db=request.get("defaultDataset"),
        trim_selects=False,
        copy=False,
    )
    return {"reads": reads, "columns": {name: sources_of(node) for name, node in nodes.items()}}


for line in sys.stdin:
    request = json.loads(line)
    try:
        result = answer(request)
    except Exception as error:
        result = {"error": str(error)}
    print(json.dumps({"id": request["id"], **result}))
