import type { SourceType } from "#catalog/model/source.ts";
import { bigquery } from "./bigquery/index.ts";
import { bigqueryExport } from "./bigquery-export/index.ts";
import { dagster } from "./dagster/index.ts";
import { dbt } from "./dbt/index.ts";
import { greatExpectations } from "./great-expectations/index.ts";
import { mongodb } from "./mongodb/index.ts";
import { mysql } from "./mysql/index.ts";
import { postgres } from "./postgres/index.ts";
import { schemaRegistry } from "./schema-registry/index.ts";
import { tableau } from "./tableau/index.ts";

export const sourceTypes: SourceType[] = [
  bigquery,
  bigqueryExport,
  postgres,
  mysql,
  mongodb,
  schemaRegistry,
  dbt,
  dagster,
  tableau,
  greatExpectations,
];
