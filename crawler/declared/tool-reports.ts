import type { Catalog } from "#catalog/catalog.ts";
import { storeDeclarations, storeResults } from "#catalog/declared/store.ts";
import type { Declaration, DeclaredRecord } from "#catalog/model/declared.ts";
import type { HealthRecord } from "#catalog/model/health.ts";
import type { SourceRecord } from "#catalog/model/source.ts";

type ToolRecord = DeclaredRecord | HealthRecord;

const TYPES: ToolRecord["type"][] = ["declaration", "all-declared", "test-result", "run", "freshness-result"];

export const isToolRecord = (record: SourceRecord): record is ToolRecord =>
  TYPES.some((type) => type === record.type);

/** Holds a tool's declarations and results until all are read, so that a failure on the way changes nothing. */
export class ToolReports {
  private readonly declarations: Declaration[] = [];
  private readonly results: HealthRecord[] = [];
  private isAll = false;

  constructor(
    private readonly catalog: Catalog,
    private readonly source: string,
  ) {}

  add(record: ToolRecord): void {
    if (record.type === "declaration") this.declarations.push(record);
    else if (record.type === "all-declared") this.isAll = true;
    else this.results.push(record);
  }

  /** Returns the run's counts, if anything was declared. */
  async store() {
    const { catalog, source, declarations, isAll } = this;
    const counts =
      isAll || declarations.length > 0
        ? await storeDeclarations(catalog, source, declarations, { isAll })
        : {};
    await storeResults(catalog, source, this.results);
    return counts;
  }
}
