import type { SourceType } from "#catalog/model/source.ts";
import { bigquery } from "./bigquery/index.ts";
import { bigqueryExport } from "./bigquery-export/index.ts";

export const sourceTypes: SourceType[] = [bigquery, bigqueryExport];
