"""Answers each line of JSON: a list of queries that name no table with the first column of each, or {script} by parsing it."""

import json
import sys

import zetasql_cache
from zetasql.api import CatalogBuilder, Parser, PreparedQuery
from zetasql.types import AnalyzerOptions, LanguageOptions, ZetaSQLBuiltinFunctionOptions

language = LanguageOptions.maximum_features()
catalog = CatalogBuilder("root").with_builtin_functions(ZetaSQLBuiltinFunctionOptions(language_options=language)).build()
options = AnalyzerOptions(language_options=language, default_timezone="UTC")


def first_column(sql):
    with PreparedQuery.builder().set_sql(sql).set_analyzer_options(options).set_catalog(catalog).prepare() as query:
        table = query.execute().content.table_data
        return [row.cell[0].string_value for row in table.row] if table else []


def answer(request):
    if isinstance(request, list):
        return [first_column(sql) for sql in request]
    Parser(language).parse_script(request["script"])
    return {}


for line in sys.stdin:
    try:
        print(json.dumps(answer(json.loads(line))), flush=True)
    except Exception as error:
        print(json.dumps({"error": str(error)}), flush=True)
