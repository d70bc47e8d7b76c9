import type { JobLog } from "#catalog/model/jobs.ts";
import type { Ref } from "#catalog/model/names.ts";
import type { CrawlContext, Diagnosis, InventoryRecord, Source } from "#catalog/model/source.ts";
import type { DescriptionWriter } from "#catalog/model/write-back.ts";
import { BigQueryApi } from "./api/api.ts";
import { diagnose } from "./diagnose.ts";
import { liveJobLog } from "./job-log/index.ts";
import { measure } from "./measure.ts";
import { type ProjectResolver, projectResolver, visibleProjects } from "./projects.ts";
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
  readonly resolveProjects: ProjectResolver;

  constructor(readonly settings: Settings) {
    this.covers = coverageOf(settings);
    this.resolveProjects = projectResolver(settings);
    this.jobLog = liveJobLog(this.resolveProjects);
    this.descriptionWriter = settings.writeBack ? descriptionWriterFor(settings) : undefined;
    if (settings.measureRows)
      this.measure = (ref, { timestampColumn }, signal) => measure(settings, ref, timestampColumn, signal);
  }

  async *inventory(context: CrawlContext): AsyncGenerator<InventoryRecord> {
    for await (const reading of this.scan(context)) yield recordOf(reading);
  }

  /** Every REST resource as it came, for an export. Its only query is for replicas. */
  resources(
    context: Pick<CrawlContext, "knownDatasets" | "meter" | "signal">,
  ): AsyncGenerator<ResourceRecord> {
    return this.scan(
      { ...context, fullSweep: true, knownVersion: () => undefined },
      { changeDetection: false },
    );
  }

  private async *scan(context: CrawlContext, overrides?: Partial<Settings>): AsyncGenerator<ResourceRecord> {
    const settings = await this.resolveProjects(
      context.knownDatasets().map(({ project }) => project),
      context.signal,
    );
    const api = await BigQueryApi.connect({ ...settings, ...overrides }, context);
    try {
      yield* new InventoryScan(api, this.covers, context).read();
    } finally {
      api.close();
    }
  }

  diagnose(): Promise<Diagnosis[]> {
    return diagnose(this.settings, this.covers);
  }

  listOptions(): Promise<string[]> {
    return visibleProjects({ ...this.settings, retries: 1 });
  }
}
