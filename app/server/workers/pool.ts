// Hands long requests to worker threads, so that the thread that accepts requests is free for everyone else.
import { once } from "node:events";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { availableParallelism } from "node:os";
import { pipeline } from "node:stream/promises";
import { MessageChannel, type Worker } from "node:worker_threads";
import type { Request, Response } from "express";
import pLimit from "p-limit";
import type { Logger } from "pino";
import type { LongTask } from "#catalog/background";
import type { WatchedSource } from "#catalog/health";
import { HeliosError } from "#catalog/util/errors.ts";
import { MINUTE } from "#catalog/util/time.ts";
import { connectionOver, type FromWorker, type Job, type ToWorker } from "./channel.ts";
import { isLongWrite } from "./long-requests.ts";

/** With two, one long request leaves room for the next. Each takes about 70 MB. */
const SIZE = Math.min(Math.max(availableParallelism(), 2), 8);
const LONGEST_QUEUE = 200;
const IDLE_MS = 5 * MINUTE;

/** These concern one connection, and not the message that it carries. */
const HOP_HEADERS = new Set(["connection", "keep-alive", "transfer-encoding"]);

/** The body has been read and unpacked by now. */
const BODY_HEADERS = new Set(["content-length", "content-encoding", "transfer-encoding", "expect"]);

interface Thread {
  worker: Worker;
  /** It is working out an answer. */
  isBusy: boolean;
  /** Answers that are under way, and other work that must not be cut off. */
  tasks: number;
  retirement?: NodeJS.Timeout;
}

export class WorkerPool {
  private readonly threads = new Set<Thread>();
  private readonly inTurn = pLimit(SIZE);
  private isClosed = false;

  constructor(
    private readonly startWorker: () => Worker,
    private readonly logger: Logger,
  ) {}

  /** Answers the request from a worker. Read its body first, so that a slow sender holds no thread. */
  async forward(request: Request, response: Response): Promise<void> {
    if (this.inTurn.pendingCount >= LONGEST_QUEUE) {
      response.set("Retry-After", "5");
      throw new HeliosError("unavailable", "Helios is busy with other long requests. Try again in a moment.");
    }
    const isWanted = () => !response.closed && !this.isClosed;
    const answer = await this.inTurn(() => (isWanted() ? this.ask(request, response) : undefined));
    if (!answer) return;
    response.status(answer.statusCode ?? 500);
    for (const [name, value = ""] of Object.entries(answer.headers))
      if (!HOP_HEADERS.has(name)) response.setHeader(name, value);
    // Whichever side breaks off, the other has been closed, and there is nobody left to tell.
    await pipeline(answer, response).catch(() => {});
  }

  /** Has a worker do background work. It does so in short steps, between its requests. */
  async run(task: LongTask, sources: WatchedSource[]): Promise<void> {
    if (this.isClosed) return;
    const thread = [...this.threads].at(-1) ?? this.start();
    const release = this.hold(thread);
    const { worker } = thread;
    const failure = await new Promise<string | undefined>((resolve) => {
      const end = (failure?: string) => {
        worker.off("message", onMessage).off("exit", onExit);
        resolve(failure);
      };
      const onMessage = (message: FromWorker) =>
        "done" in message && message.done === task && end(message.failure);
      const onExit = () => end();
      worker
        .on("message", onMessage)
        .on("exit", onExit)
        .postMessage({ task, sources } satisfies ToWorker);
    });
    release();
    if (failure) throw new Error(failure);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.threads].map((thread) => this.stop(thread)));
  }

  /** Resolves with the start of the answer. A download then goes on beside the thread's next request. */
  private async ask(request: Request, response: Response) {
    const idle = [...this.threads].filter(({ isBusy }) => !isBusy).sort((a, b) => a.tasks - b.tasks);
    const thread = idle[0] ?? this.start();
    const { caller, isPreview, nonce, sources } = response.locals.context;
    const { port1, port2: port } = new MessageChannel();
    const abandoned = new Int32Array(new SharedArrayBuffer(4));
    const job: Job = { port, caller, isPreview, nonce, sources: sources.list(), abandoned };
    thread.worker.postMessage(job, [port]);
    thread.isBusy = true;

    const headers = Object.entries(request.headers).filter(([name]) => !BODY_HEADERS.has(name));
    const outgoing = httpRequest({
      method: request.method,
      path: request.originalUrl,
      headers: { ...Object.fromEntries(headers), connection: "close" },
      createConnection: () => connectionOver(port1),
    });
    const release = this.hold(thread);
    outgoing.on("error", () => {}).once("close", release);
    const { body } = request;
    // A change is stored in full, whether or not its sender waits.
    if (!isLongWrite(request.method, request.route?.path ?? ""))
      response.once("close", () => Atomics.store(abandoned, 0, 1));
    outgoing.end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
    try {
      const [answer] = await once(outgoing, "response");
      return answer as IncomingMessage;
    } catch {
      if (response.closed) return undefined;
      throw new HeliosError("unavailable", "Helios could not finish this request. The cause is in its log.");
    } finally {
      thread.isBusy = false;
    }
  }

  private start(): Thread {
    const thread: Thread = { worker: this.startWorker(), isBusy: false, tasks: 0 };
    this.threads.add(thread);
    thread.worker
      .on("message", (entry: FromWorker) => {
        if ("level" in entry) this.logger[entry.level as "error"](entry.details, entry.message);
      })
      .on("error", (err) => this.logger.error({ err }, "a worker failed"))
      .on("exit", () => this.threads.delete(thread));
    return thread;
  }

  /** A thread that nothing has held for a while ends, and gives its memory back. The last one stays. */
  private hold(thread: Thread): () => void {
    thread.tasks++;
    clearTimeout(thread.retirement);
    return () => {
      if (--thread.tasks === 0)
        thread.retirement = setTimeout(() => this.threads.size > 1 && this.stop(thread), IDLE_MS).unref();
    };
  }

  /** It is asked and not terminated: that would abort the process if the thread were inside SQLite. */
  private async stop(thread: Thread): Promise<void> {
    if (!this.threads.delete(thread)) return;
    thread.worker.postMessage("stop" satisfies ToWorker);
    await new Promise((resolve) => thread.worker.once("exit", resolve));
  }
}
