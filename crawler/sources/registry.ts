import type { SourceType } from "#catalog/model/source.ts";
import { bigqueryExport } from "./bigquery-export/index.ts";

export const sourceTypes: SourceType[] = [bigqueryExport];
