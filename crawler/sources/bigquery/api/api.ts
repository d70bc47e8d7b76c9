import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { LimitFunction } from "p-limit";
import pLimit from "p-limit";
import { type Meter, newMeter } from "#catalog/model/crawl.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import type { JsonObject } from "../../shared/json.ts";
import type { Settings } from "../settings.ts";
import { type Client, openClient } from "./client.ts";
import { asFailure, BigQueryFailure } from "./errors.ts";
import { type HttpRequest, send } from "./transport.ts";

/** Requests do not arrive as evenly as they leave, so the pace stays just under the limit. */
const SHARE_OF_LIMIT = 0.98;
/** One second, plus a margin for network delay. */
const WINDOW_MS = 1_012;
const TURNS_LOST_PER_REFUSAL = 5;

/** Spaces out the requests for one API method. */
export class Pacer {
  private readonly interval: number;
  private nextTurn = 0;
  private readonly departures: number[] = [];

  constructor(private readonly requestsPerSecond: number) {
    this.interval = 1000 / (requestsPerSecond * SHARE_OF_LIMIT);
  }

  async waitForTurn(signal: AbortSignal): Promise<void> {
    const now = performance.now();
    const turn = Math.max(now, this.nextTurn);
    this.nextTurn = turn + this.interval;
    if (turn > now) await sleep(turn - now, undefined, { signal });

    // Timers that were held up fire together, which would put too many requests into one second.
    const woken = performance.now();
    const [oldest] = this.departures.splice(
      0,
      this.departures.length + 1 - Math.floor(this.requestsPerSecond),
    );
    const departure = oldest === undefined ? woken : Math.max(woken, oldest + WINDOW_MS);
    this.departures.push(departure);
    if (departure > woken) await sleep(departure - woken, undefined, { signal });
  }

  /** Leaves room for other programs that use the same account's limit. */
  slowDown(): void {
    this.nextTurn += TURNS_LOST_PER_REFUSAL * this.interval;
  }
}

const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 16_000;
/**
 * After failing for this many deadlines in a row, give up: retrying table by table through an outage would take hours.
 */
const DEADLINES_PER_OUTAGE = 10;

export interface ApiRequest extends Omit<HttpRequest, "url"> {
  /** As Google names it, such as `tables.get`. Each method has a rate limit of its own. */
  method: string;
  /** The segments after `projects/`, unescaped. */
  path: string[];
  /** In place of `path`, for another of Google's APIs. */
  url?: string;
  /** False for an answer that is JSON but not what was asked for, which is then retried. */
  accepts?(body: JsonObject): boolean;
}

/** BigQuery's REST API with pacing, deadlines, back-off and metering. Close it when done. */
export class BigQueryApi {
  private readonly pacers = new Map<string, Pacer>();
  private readonly limit: LimitFunction;
  private readonly closing = new AbortController();
  private readonly signal: AbortSignal;
  private failingSince: number | undefined;

  static async connect(
    settings: Settings,
    { meter = newMeter(), signal, scopes }: { meter?: Meter; signal?: AbortSignal; scopes?: string[] } = {},
  ): Promise<BigQueryApi> {
    return new BigQueryApi(await openClient(settings, scopes), settings, meter, signal);
  }

  private constructor(
    readonly client: Client,
    readonly settings: Settings,
    readonly meter: Meter,
    signal: AbortSignal | undefined,
  ) {
    this.limit = pLimit(settings.concurrency);
    this.signal = signal ? AbortSignal.any([signal, this.closing.signal]) : this.closing.signal;
    setMaxListeners(0, this.signal);
  }

  /**
   * Throws a `BigQueryFailure` when this call fails, and a plain `HeliosError` when all further calls would.
   * Calls are repeated, so one that writes must be safe to repeat: give it an etag or a job id.
   */
  async call(call: ApiRequest): Promise<JsonObject> {
    try {
      for (let attempt = 0; ; attempt++) {
        const answer = await this.attempt(call).catch(asFailure);
        const mayPass = answer instanceof BigQueryFailure && ["passing", "rate-limit"].includes(answer.kind);
        this.failingSince = mayPass ? (this.failingSince ?? performance.now()) : undefined;
        if (!(answer instanceof BigQueryFailure)) return answer;
        this.stopIfHopeless(call, answer);
        if (!mayPass || attempt === this.settings.retries) throw answer;
        if (answer.kind === "rate-limit") this.pacerFor(call).slowDown();
        await this.backOff(attempt);
      }
    } catch (error) {
      throw this.signal.aborted ? this.signal.reason : error;
    }
  }

  /** BigQuery's own time, from the Date header of any answer, even a refusal. */
  async clock(): Promise<number> {
    let date = Number.NaN;
    const answer = await this.call({
      method: "datasets.list",
      path: [this.settings.projects[0] as string, "datasets"],
      query: { maxResults: 1 },
      onHeaders: (headers) => {
        date = Date.parse(headers.get("date") ?? "");
      },
    }).catch(asFailure);
    if (!Number.isNaN(date)) return date;
    const cause = answer instanceof BigQueryFailure ? answer.message : "Its answer has no Date header.";
    throw new HeliosError(
      "unavailable",
      `The job log was not read, because BigQuery did not tell its time. ${cause}`,
    );
  }

  /** Waits before a retry, and counts it. */
  async backOff(attempt: number): Promise<void> {
    this.meter.retries++;
    const longest = Math.min(FIRST_BACKOFF_MS * 2 ** attempt, LONGEST_BACKOFF_MS);
    await sleep(longest * (0.5 + Math.random() / 2), undefined, { signal: this.signal });
  }

  /** Cancels every call that is waiting or under way. */
  close(): void {
    this.closing.abort();
  }

  private async attempt(call: ApiRequest): Promise<JsonObject> {
    const url = call.url ?? `${this.client.baseUrl}/projects/${call.path.map(escapeSegment).join("/")}`;
    await this.pacerFor(call).waitForTurn(this.signal);
    const body = await this.limit(() => this.sendInTime({ ...call, url }));
    if (call.accepts?.(body) === false) {
      throw new BigQueryFailure("passing", `BigQuery's answer to ${call.method} was malformed`);
    }
    return body;
  }

  private async sendInTime(request: HttpRequest): Promise<JsonObject> {
    this.signal.throwIfAborted();
    this.meter.apiCalls++;
    const { timeoutSeconds } = this.settings;
    const deadline = new AbortController();
    const giveUp = () =>
      deadline.abort(new BigQueryFailure("passing", `BigQuery did not answer within ${timeoutSeconds} s`));
    const timer = setTimeout(giveUp, timeoutSeconds * 1000);
    this.signal.addEventListener("abort", giveUp);
    try {
      return await send(this.client, request, deadline.signal);
    } finally {
      clearTimeout(timer);
      this.signal.removeEventListener("abort", giveUp);
    }
  }

  private stopIfHopeless(call: ApiRequest, failure: BigQueryFailure): void {
    const failingFor = this.failingSince === undefined ? 0 : performance.now() - this.failingSince;
    const isOutage = failingFor > DEADLINES_PER_OUTAGE * this.settings.timeoutSeconds * 1000;
    // A project that is out of query quota still answers for its metadata.
    const isOutOfQuota = failure.kind === "quota" && !call.method.startsWith("jobs.");
    if (!isOutage && !isOutOfQuota && failure.kind !== "unauthenticated") return;
    const outage = isOutage ? `No call has succeeded for ${Math.round(failingFor / 1000)} s. ` : "";
    this.closing.abort(new HeliosError(failure.code, outage + failure.message));
    this.signal.throwIfAborted();
  }

  private pacerFor({ method }: ApiRequest): Pacer {
    const pacer = this.pacers.get(method) ?? new Pacer(this.settings.requestsPerSecond);
    this.pacers.set(method, pacer);
    return pacer;
  }
}

/** A colon, as in `example.com:name`, is fine in a path. */
const escapeSegment = (segment: string) => encodeURIComponent(segment).replaceAll("%3A", ":");
