import { type ChildProcess, fork } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { type Catalog, lastingStateOf } from "#catalog/store";
import { messageOf } from "#catalog/util/errors.ts";
import { MINUTE } from "#catalog/util/time.ts";
import { packageFile } from "#db/package-file.ts";
import { cacheFolder, downloadModel, missingFiles } from "./model-files.ts";
import type { Embedding, Reply, Request } from "./protocol.ts";

const RETRY_AFTER_MS = 10 * MINUTE;
/** Long enough for the model to load from disk. */
const SEARCH_PATIENCE_MS = 5_000;
const LULL_MS = 200;

/** The embedding model, in a process of its own, so that it takes neither this one's memory nor its event loop. */
export class Model {
  /** Why it last could not be fetched or run. */
  failure: { message: string; at: number } | undefined;

  private readonly folder: string;
  private readonly inTurn = pLimit(1);
  private child: ChildProcess | undefined;
  private lastSearchAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly catalog: Catalog) {
    this.folder = catalog.settings.search.modelFolder ?? cacheFolder();
  }

  get notice(): string | undefined {
    return this.failure && "Search by meaning is not available, so these results match words only.";
  }

  /** It is on disk, and has not failed. */
  get isUsable(): boolean {
    return !this.failure && (this.child !== undefined || missingFiles(this.folder).length === 0);
  }

  /** Downloads it if need be. Returns whether it can be used. */
  async obtain(signal?: AbortSignal): Promise<boolean> {
    const missing = missingFiles(this.folder);
    const hasJustFailed = this.failure && this.catalog.now() - this.failure.at < RETRY_AFTER_MS;
    if (hasJustFailed) return false;
    this.failure = undefined;
    if (missing.length === 0) return true;
    if (this.catalog.settings.search.modelFolder) this.fail(`${this.folder} has no ${missing.join(" or ")}.`);
    else await downloadModel(this.folder, signal).catch((error) => signal?.aborted || this.fail(error));
    return this.isUsable;
  }

  /** Undefined when the model fails, which `failure` then explains. */
  embed(request: Request): Promise<Embedding[] | undefined> {
    return this.inTurn(async () => {
      if (this.failure) return undefined;
      const reply = await this.ask(request);
      if ("embeddings" in reply) return reply.embeddings;
      this.fail(`The model in ${this.folder} could not be run: ${reply.error}`);
      this.stop();
      return undefined;
    });
  }

  /** Undefined too when it is late, and the search must go ahead on words alone. */
  async embedForSearch(request: Request): Promise<Embedding[] | undefined> {
    if (!this.isUsable) return undefined;
    this.lastSearchAt = performance.now();
    const late = sleep(SEARCH_PATIENCE_MS, undefined, { ref: false });
    return Promise.race([this.embed(request), late]);
  }

  /** Waits for a lull between searches first, since they would have to wait for it. */
  async embedInBackground(request: Request): Promise<Embedding[] | undefined> {
    while (performance.now() - this.lastSearchAt < LULL_MS) await sleep(LULL_MS);
    return this.embed(request);
  }

  /** Loads it ahead of the first search that needs it. */
  async warmUp(): Promise<void> {
    if (this.isUsable && !this.child) await this.embed({ text: "warm up" });
  }

  stop(): void {
    this.child?.kill();
    this.child = undefined;
  }

  private fail(cause: unknown): void {
    this.failure = { message: messageOf(cause), at: this.catalog.now() };
  }

  private ask(request: Request): Promise<Reply> {
    const child = this.child ?? this.start();
    return new Promise((resolve) => {
      const settle = (reply: Reply) => {
        child.off("message", settle).off("exit", onExit);
        // An idle model must not keep a command from ending. It ends itself once its parent has.
        child.unref();
        child.channel?.unref();
        resolve(reply);
      };
      const onExit = () => settle({ error: "its process ended." });
      child.ref();
      child.channel?.ref();
      child.on("message", settle).on("exit", onExit);
      child.send(request, (error) => error && settle({ error: error.message }));
    });
  }

  private start(): ChildProcess {
    const child = fork(packageFile("build/cli/model-process.js"), [this.folder], {
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    child.on("error", (error) => this.fail(error));
    child.on("exit", () => {
      if (this.child === child) this.child = undefined;
    });
    this.child = child;
    return child;
  }
}

/** Undefined where search by meaning is switched off. */
export const modelOf = lastingStateOf("search.model", (catalog) =>
  catalog.settings.search.semantic ? new Model(catalog) : undefined,
);
