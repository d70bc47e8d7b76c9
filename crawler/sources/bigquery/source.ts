import type { JobLog } from "#catalog/model/jobs.ts";
import type { Ref } from "#catalog/model/names.ts";
import type { CrawlContext, Diagnosis, InventoryRecord, Source } from "#catalog/model/source.ts";
import type { DescriptionWriter } from "#catalog/model/write-back.ts";
import { BigQueryApi } from "./api/api.ts";
import { diagnose } from "./diagnose.ts";
import { liveJobLog } from "./job-log/index.ts";
import { measure } from "./measure.ts";
import { type ResourceRecord, recordOf } from "./records.ts";
import { InventoryScan } from "./scan.ts";
import { coverageOf } from "./selection.ts";
import type { Settings } from "./settings.ts";
import { descriptionWriterFor } from "./write-back/writer.ts";

export class BigQuerySource implements Source {
  readonly covers: (ref: Ref) => boolean;
  readonly jobLog: Required<JobLog>;
  readonly descriptionWriter: DescriptionWriter | undefined;
  readonly measure: Source["measure"];

  constructor(readonly settings: Settings) {
    this.covers = coverageOf(settings);
    this.jobLog = liveJobLog(settings);
    this.descriptionWriter = settings.writeBack ? descriptionWriterFor(settings) : undefined;
    if (settings.measureRows)
      this.measure = (ref, { timestampColumn }, signal) => measure(settings, ref, timestampColumn, signal);
  }

  async *inventory(context: CrawlContext): AsyncGenerator<InventoryRecord> {
    for await (const reading of this.scan(this.settings, context)) yield recordOf(reading);
  }

  /** Every REST resource as it came, for an export. Its only query is for replicas. */
  resources(
    context: Pick<CrawlContext, "knownDatasets" | "meter" | "signal">,
  ): AsyncGenerator<ResourceRecord> {
    const settings = { ...this.settings, changeDetection: false };
    return this.scan(settings, { ...context, fullSweep: true, knownVersion: () => undefined });
  }

  private async *scan(settings: Settings, context: CrawlContext): AsyncGenerator<ResourceRecord> {
    const api = await BigQueryApi.connect(settings, context);
    try {
      yield* new InventoryScan(api, this.covers, context).read();
    } finally {
      api.close();
    }
  }

  diagnose(): Promise<Diagnosis[]> {
    return diagnose(this.settings, this.covers);
  }
}
