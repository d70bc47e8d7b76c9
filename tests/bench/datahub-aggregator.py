"""Runs DataHub's SQL aggregator over an export's job log, and prints the time that it took as JSON.

It is set up as DataHub's BigQuery connector sets it up, which includes handing it each query's fingerprint
only once a day. Imports and loading the schemas are not timed.
"""

import json
import sys
import time
from datetime import datetime

from datahub.ingestion.source.usage.usage_common import BaseUsageConfig
from datahub.metadata.urns import CorpUserUrn, DatasetUrn
from datahub.sql_parsing.schema_resolver import SchemaResolver
from datahub.sql_parsing.sql_parsing_aggregator import ObservedQuery, SqlParsingAggregator
from datahub.sql_parsing.sqlglot_utils import get_query_fingerprint

folder = sys.argv[1]


def rows(name):
    with open(f"{folder}/{name}", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


schemas = SchemaResolver(platform="bigquery")
for table in rows("tables.ndjson"):
    urn = DatasetUrn("bigquery", ".".join(table["tableReference"].values())).urn()
    schemas.add_raw_schema_info(urn, {field["name"]: field["type"] for field in table["schema"]["fields"]})

[[span]] = rows("coverage.json")
aggregator = SqlParsingAggregator(
    platform="bigquery",
    schema_resolver=schemas,
    generate_usage_statistics=True,
    generate_query_usage_statistics=True,
    generate_operations=True,
    usage_config=BaseUsageConfig(start_time=f"{span['from']}T00:00:00Z", end_time=f"{span['to']}T00:00:00Z"),
    format_queries=False,
)

started, started_cpu = time.perf_counter(), time.process_time()
queries = {}
for job in rows("jobs.ndjson"):
    fingerprint = get_query_fingerprint(job["query"], "bigquery", fast=True)
    days = queries.setdefault(fingerprint, {})
    day = job["creation_time"][:10]
    if day in days:
        days[day].usage_multiplier += 1
        continue
    days[day] = ObservedQuery(
        query=job["query"],
        query_hash=fingerprint,
        timestamp=datetime.fromisoformat(job["creation_time"]),
        user=CorpUserUrn(job["user_email"]),
        default_db=job["project_id"],
    )
for days in queries.values():
    for query in days.values():
        aggregator.add(query)
records = sum(1 for _ in aggregator.gen_metadata())

json.dump(
    {
        "seconds": time.perf_counter() - started,
        "cpuSeconds": time.process_time() - started_cpu,
        "records": records,
        "failed": aggregator.report.num_observed_queries_failed,
    },
    sys.stdout,
)
