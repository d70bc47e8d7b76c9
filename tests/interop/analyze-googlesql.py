"""Reads {views, queries} as JSON, and prints for each query null or what Google's analyzer has against it."""

import json
import sys

import zetasql_cache
from zetasql.api import Analyzer, CatalogBuilder, TableBuilder
from zetasql.types import AnalyzerOptions, LanguageOptions, SimpleCatalog, TypeKind, ZetaSQLBuiltinFunctionOptions

given = json.load(sys.stdin)


def view(name, columns):
    table = TableBuilder(name)
    for column, kind in columns.items():
        table.add_column(column, TypeKind[f"TYPE_{kind}"])
    return table.build()


language = LanguageOptions.maximum_features()
builtins = ZetaSQLBuiltinFunctionOptions(language_options=language)
catalog = CatalogBuilder("root").with_builtin_functions(builtins).build()
schema = SimpleCatalog(name="INFORMATION_SCHEMA", table=[view(*entry) for entry in given["views"].items()])
catalog.catalog = [SimpleCatalog(name="acme", catalog=[SimpleCatalog(name="region-us", catalog=[schema])])]
analyzer = Analyzer(AnalyzerOptions(language_options=language), catalog)


def fault_in(sql):
    try:
        analyzer.analyze_statement(sql)
    except Exception as error:
        return str(error)


json.dump([fault_in(sql) for sql in given["queries"]], sys.stdout)
