"""Reads a JSON list of queries that name no table, and prints for each the first column of its rows."""

import json
import sys

import zetasql_cache
from zetasql.api import CatalogBuilder, PreparedQuery
from zetasql.types import AnalyzerOptions, LanguageOptions, ZetaSQLBuiltinFunctionOptions

language = LanguageOptions.maximum_features()
catalog = CatalogBuilder("root").with_builtin_functions(ZetaSQLBuiltinFunctionOptions(language_options=language)).build()
options = AnalyzerOptions(language_options=language, default_timezone="UTC")


def first_column(sql):
    with PreparedQuery.builder().set_sql(sql).set_analyzer_options(options).set_catalog(catalog).prepare() as query:
        return [row.cell[0].string_value for row in query.execute().content.table_data.row]


json.dump([first_column(sql) for sql in json.load(sys.stdin)], sys.stdout)
