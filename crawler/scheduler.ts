import { Cron } from "croner";
import type { CrawlRequest, ScheduledSource } from "#catalog/sources";
import type { CrawlRun } from "#catalog/store";
import type { ConfiguredSource } from "./configured-source.ts";

export interface QueuedCrawl extends CrawlRequest {
  source: string;
  trigger: CrawlRun["trigger"];
}

/** Runs one crawl to its end, or until the signal. It reports its own failures and never rejects. */
export type RunCrawl = (crawl: QueuedCrawl, signal: AbortSignal) => Promise<void>;

/** Runs crawls one after another. A source waits in the queue at most once, so slow crawls never pile up. */
export class Scheduler {
  private readonly queue = new Map<string, QueuedCrawl>();
  private readonly timers = new Map<string, Cron>();
  private isStopped = false;
  private current: { source: string; cancel: AbortController } | undefined;
  private working: Promise<void> = Promise.resolve();

  constructor(
    /** Changed in place, so that whoever holds it sees what the portal adds and removes. */
    readonly sources: ConfiguredSource[],
    private readonly runCrawl: RunCrawl,
  ) {}

  startSchedules(): void {
    this.stopSchedules();
    if (this.isStopped) return;
    for (const { name, schedule } of this.sources) {
      if (schedule)
        this.timers.set(name, new Cron(schedule, () => this.enqueue({ source: name, trigger: "schedule" })));
    }
  }

  /**
   * If a source was removed in the portal, which has asked for confirmation, its crawl is stopped and it is retired.
   */
  replaceSources(sources: ConfiguredSource[]): void {
    const gone = this.sources.filter(
      ({ name, added }) => added && !sources.some((source) => source.name === name),
    );
    this.sources.splice(0, this.sources.length, ...sources);
    this.startSchedules();
    for (const { name } of gone) {
      if (this.current?.source === name) this.current.cancel.abort();
      this.queue.delete(name);
      this.enqueue({ source: name, trigger: "removal" });
    }
  }

  list(): ScheduledSource[] {
    return this.sources.map(({ name, type, upstream, added, schedule }) => ({
      name,
      type,
      upstream,
      added,
      schedule: schedule ?? null,
      nextRunAt: this.timers.get(name)?.nextRun()?.getTime() ?? null,
      busy: this.current?.source === name || this.queue.has(name),
    }));
  }

  crawlNow(source: string, request: CrawlRequest): void {
    this.enqueue({ ...request, source, trigger: "request" });
  }

  enqueue(crawl: QueuedCrawl): void {
    // A source that is added again needs a crawl, and no longer its removal.
    if (this.queue.get(crawl.source)?.trigger === "removal") this.queue.delete(crawl.source);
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
    this.stopSchedules();
    this.isStopped = true;
    this.current?.cancel.abort();
    return this.working;
  }

  private stopSchedules(): void {
    for (const timer of this.timers.values()) timer.stop();
    this.timers.clear();
  }

  private async work(): Promise<void> {
    // Iterating a Map also visits what is added meanwhile.
    for (const [name, crawl] of this.queue) {
      if (this.isStopped) break;
      this.queue.delete(name);
      this.current = { source: name, cancel: new AbortController() };
      await this.runCrawl(crawl, this.current.cancel.signal);
    }
    this.current = undefined;
  }
}
