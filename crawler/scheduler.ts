import { Cron } from "croner";
import type { CrawlRun } from "#catalog/crawls/runs.ts";
import type { CrawlRequest, ScheduledSource, SourceControls } from "#catalog/crawls/sources.ts";
import type { DescriptionWriters } from "#catalog/model/write-back.ts";
import type { ConfiguredSource } from "./configured-source.ts";
import { descriptionWritersOf } from "./description-writers.ts";

export interface QueuedCrawl extends CrawlRequest {
  source: string;
  trigger: CrawlRun["trigger"];
}

/** Runs one crawl to its end, or until the signal. It reports its own failures and never rejects. */
export type RunCrawl = (crawl: QueuedCrawl, signal: AbortSignal) => Promise<void>;

/** Runs crawls one after another. A source waits in the queue at most once, so slow crawls never pile up. */
export class Scheduler implements SourceControls {
  private readonly queue = new Map<string, QueuedCrawl>();
  private readonly timers = new Map<string, Cron>();
  private readonly stopping = new AbortController();
  private current: string | undefined;
  private working: Promise<void> = Promise.resolve();

  constructor(
    private readonly sources: ConfiguredSource[],
    private readonly runCrawl: RunCrawl,
    readonly receive: SourceControls["receive"],
  ) {}

  startSchedules(): void {
    for (const { name, schedule } of this.sources) {
      if (schedule)
        this.timers.set(name, new Cron(schedule, () => this.enqueue({ source: name, trigger: "schedule" })));
    }
  }

  list(): ScheduledSource[] {
    return this.sources.map(({ name, type, schedule }) => ({
      name,
      type,
      schedule: schedule ?? null,
      nextRunAt: this.timers.get(name)?.nextRun()?.getTime() ?? null,
      busy: this.current === name || this.queue.has(name),
    }));
  }

  crawlNow(source: string, request: CrawlRequest): void {
    this.enqueue({ ...request, source, trigger: "request" });
  }

  descriptionWriters(): Promise<DescriptionWriters> {
    return descriptionWritersOf(this.sources);
  }

  enqueue(crawl: QueuedCrawl): void {
    const waiting = this.queue.get(crawl.source);
    this.queue.set(crawl.source, {
      ...(waiting ?? crawl),
      fullSweep: crawl.fullSweep || waiting?.fullSweep,
      confirmedMissing: crawl.confirmedMissing ?? waiting?.confirmedMissing,
    });
    if (this.current === undefined) this.working = this.work();
  }

  /** Resolves when the queue is empty. */
  idle(): Promise<void> {
    return this.working;
  }

  stop(): Promise<void> {
    for (const timer of this.timers.values()) timer.stop();
    this.stopping.abort();
    return this.working;
  }

  private async work(): Promise<void> {
    // Iterating a Map also visits what is added meanwhile.
    for (const [name, crawl] of this.queue) {
      if (this.stopping.signal.aborted) break;
      this.queue.delete(name);
      this.current = name;
      await this.runCrawl(crawl, this.stopping.signal);
    }
    this.current = undefined;
  }
}
