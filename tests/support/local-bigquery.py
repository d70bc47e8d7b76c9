"""Runs local-bigquery with DuckDB's extensions taken from their packages, so that it downloads nothing."""

import tempfile
from importlib.resources import files

import duckdb

connect = duckdb.connect
installed = tempfile.mkdtemp(dir=".")


def connect_offline(config={}):
    connection = connect(
        config={
            "autoinstall_known_extensions": False,
            "extension_directory": installed,
            "custom_extension_repository": installed,
        }
    )
    for name in ("ducklake", "spatial"):
        package = files(f"duckdb_extension_{name}") / "extensions" / f"v{duckdb.__version__}"
        connection.install_extension(str(package / f"{name}.duckdb_extension"))
        connection.load_extension(name)
    for key, value in config.items():
        connection.execute(f"SET GLOBAL {key} = '{value}'")
    return connection


duckdb.connect = connect_offline

from local_bigquery.cli import main

main()
