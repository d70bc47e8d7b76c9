import type { SourceType, ToolSource } from "#catalog/model/source.ts";
import { TOOLS } from "#catalog/model/tools/registry.ts";
import { bigquery } from "./bigquery/index.ts";
import { bigqueryExport } from "./bigquery-export/index.ts";
import { mongodb } from "./mongodb/index.ts";
import { mysql } from "./mysql/index.ts";
import { postgres } from "./postgres/index.ts";
import { schemaRegistry } from "./schema-registry/index.ts";

// The catalog may not import the crawler, so a tool's entry cannot hold its source. It is found by name.
const ofTools = Object.entries(TOOLS)
  .filter(([, { hasSource }]) => hasSource)
  .map(async ([type, { title }]) => {
    const { source }: { source: ToolSource } = await import(`./${type}/index.ts`);
    return { ...source, type, title };
  });

export const sourceTypes: SourceType[] = [
  bigquery,
  bigqueryExport,
  postgres,
  mysql,
  mongodb,
  schemaRegistry,
  ...(await Promise.all(ofTools)),
];
