"""Reports a DAG whose task fails and is retried, with the real client. Arguments: the portal's URL and a token."""

import sys
from datetime import datetime, timedelta, timezone

from openlineage.client import OpenLineageClient
from openlineage.client.event_v2 import (
    DatasetEvent,
    InputDataset,
    Job,
    JobEvent,
    OutputDataset,
    Run,
    RunEvent,
    RunState,
    StaticDataset,
)
from openlineage.client.facet_v2 import column_lineage_dataset as columns
from openlineage.client.facet_v2 import data_quality_assertions_dataset as quality
from openlineage.client.facet_v2 import error_message_run, sql_job
from openlineage.client.uuid import generate_new_uuid

url, token = sys.argv[1:]


def client(**options):
    auth = {"type": "api_key", "apiKey": token}
    return OpenLineageClient(config={"transport": {"type": "http", "url": url, "auth": auth, **options}})


def minutes_ago(minutes):
    return (datetime.now(timezone.utc) - timedelta(minutes=minutes)).isoformat()


assertions = quality.DataQualityAssertionsDatasetFacet([quality.Assertion("unique", success=False, column="id")])
orders = InputDataset("bigquery", "acme.shop.orders", inputFacets={"dataQualityAssertions": assertions})
copied = columns.InputField("bigquery", "acme.shop.orders", "id", [columns.Transformation("DIRECT", "IDENTITY")])
lineage = columns.ColumnLineageDatasetFacet({"order_id": columns.Fields([copied])})
sales = OutputDataset("bigquery", "acme.mart.sales", facets={"columnLineage": lineage})
job = Job("airflow", "nightly.sales", {"sql": sql_job.SQLJobFacet("SELECT id FROM shop.orders WHERE a = 'SECRET'")})

failed = Run(str(generate_new_uuid()), {"errorMessage": error_message_run.ErrorMessageRunFacet("SECRET", "python")})
retried = Run(str(generate_new_uuid()))
plain, gzipped = client(), client(compression="gzip")

plain.emit(RunEvent(eventType=RunState.START, eventTime=minutes_ago(9), run=failed, job=job))
plain.emit(RunEvent(eventType=RunState.FAIL, eventTime=minutes_ago(8), run=failed, job=job))
gzipped.emit(RunEvent(eventType=RunState.COMPLETE, eventTime=minutes_ago(3), run=retried, job=job, outputs=[sales]))
gzipped.emit(RunEvent(eventType=RunState.START, eventTime=minutes_ago(5), run=retried, job=job, inputs=[orders]))

export = OutputDataset("gs://exports", "sales.csv")
source = InputDataset("bigquery", "acme.mart.sales")
plain.emit(JobEvent(eventTime=minutes_ago(1), job=Job("airflow", "export"), inputs=[source], outputs=[export]))
plain.emit(DatasetEvent(eventTime=minutes_ago(1), dataset=StaticDataset("bigquery", "acme.mart.sales")))
