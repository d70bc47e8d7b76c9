import type { Problem } from "#catalog/model/crawl.ts";
import { type Catalog, type CrawlRun, saveRun } from "#catalog/store";

const PROBLEMS_KEPT = 200;
const PROGRESS_INTERVAL_MS = 500;

export interface RunListener {
  /** Removes secrets from text that came from outside. */
  redact(text: string): string;
  onProgress?(run: CrawlRun): void;
}

/** Keeps a run's stored record, and whoever watches, up to date while it goes on. */
export class RunLog {
  private isPartial = false;
  private savedAt = 0;

  constructor(
    private readonly catalog: Catalog,
    readonly run: CrawlRun,
    private readonly listener: RunListener,
  ) {}

  addProblem({ subject, message, notice }: Problem): void {
    const { redact } = this.listener;
    if (!notice) this.isPartial = true;
    if (++this.run.problemCount > PROBLEMS_KEPT) return;
    this.run.problems.push({ subject: redact(subject), message: redact(message), ...(notice && { notice }) });
  }

  get isDue(): boolean {
    return performance.now() - this.savedAt >= PROGRESS_INTERVAL_MS;
  }

  async update(change: Partial<CrawlRun>): Promise<void> {
    Object.assign(this.run, change);
    this.savedAt = performance.now();
    await saveRun(this.catalog, this.run);
    this.listener.onProgress?.(this.run);
  }

  end(outcome?: "failed" | "interrupted"): Promise<void> {
    const finished =
      this.run.held > 0 ? "held" : this.isPartial || this.run.unreachable > 0 ? "partial" : "complete";
    return this.update({ outcome: outcome ?? finished, activity: null, endedAt: this.catalog.now() });
  }
}
