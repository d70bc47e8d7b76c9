import { type ErrorCode, HeliosError } from "#catalog/util/errors.ts";
import { type JsonObject, object, objects, text } from "../../shared/json.ts";

const MAX_MESSAGE_LENGTH = 500;
const RATE_LIMIT_REASONS = new Set(["rateLimitExceeded", "userRateLimitExceeded"]);
const TOO_HEAVY_REASONS = new Set(["resourcesExceeded", "responseTooLarge", "billingTierLimitExceeded"]);
const PASSING_REASONS = new Set(["backendError", "internalError", "tableUnavailable"]);

type FailureKind =
  /** Too many requests for now. */
  | "rate-limit"
  /** No answer, a garbled one or a server's fault: the same request may work later. */
  | "passing"
  | "quota"
  /** The query would bill more than `maxBytesBilled`. */
  | "over-cap"
  /** The query needs more memory or CPU than BigQuery allows one, or has too large a result. */
  | "too-heavy"
  /** The query ran past its deadline. */
  | "timeout"
  | "unauthenticated"
  | "denied"
  /** BigQuery itself says that there is no such thing. */
  | "not-found"
  | "other";

const CODES: Record<FailureKind, ErrorCode> = {
  "rate-limit": "rate-limited",
  passing: "unavailable",
  quota: "rate-limited",
  "over-cap": "too-large",
  "too-heavy": "too-large",
  timeout: "unavailable",
  unauthenticated: "unauthenticated",
  denied: "forbidden",
  "not-found": "not-found",
  other: "invalid",
};

export class BigQueryFailure extends HeliosError {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly answer: { status?: number; reason?: string } = {},
  ) {
    super(CODES[kind], /[.?]$/.test(message) ? message : `${message}.`);
  }

  // The inherited `instanceof` check would accept every HeliosError.
  static override [Symbol.hasInstance](value: unknown): value is BigQueryFailure {
    return Object.prototype.isPrototypeOf.call(BigQueryFailure.prototype, object(value));
  }
}

/** Whether a query that asks for less may succeed. */
export const isTooBig = ({ kind }: BigQueryFailure): boolean =>
  kind === "over-cap" || kind === "too-heavy" || kind === "timeout";

/** For `.catch()`: hands back a failed call as a value, and lets cancellation and faults of ours through. */
export function asFailure(error: unknown): BigQueryFailure {
  if (error instanceof BigQueryFailure) return error;
  throw error;
}

export function failureOfAnswer(status: number, body: unknown): BigQueryFailure {
  const details = object(object(body).error);
  const reason = text(objects(details.errors)[0]?.reason);
  const said = text(details.message)?.slice(0, MAX_MESSAGE_LENGTH);
  const message = said ? `BigQuery answered ${status}: ${said}` : `The server answered with status ${status}`;
  return new BigQueryFailure(kindOf(status, reason ?? "", said), message, { status, reason });
}

/** A job can fail inside HTTP 200. */
export function failureOfJob(error: JsonObject): BigQueryFailure {
  const [reason, said] = [text(error.reason), text(error.message)];
  return new BigQueryFailure(limitPassed(reason ?? "", said) ?? "other", `A query failed: ${said}`, {
    reason,
  });
}

function limitPassed(reason: string, said = ""): FailureKind | undefined {
  if (reason === "bytesBilledLimitExceeded") return "over-cap";
  if (TOO_HEAVY_REASONS.has(reason)) return "too-heavy";
  // Only the message tells a job that passed `jobTimeoutMs` from one that someone cancelled.
  return reason === "timeout" || (reason === "stopped" && /timed out/i.test(said)) ? "timeout" : undefined;
}

function kindOf(status: number, reason: string, said: string | undefined): FailureKind {
  // The status says little here: the same reason comes as 400, 403, 499 or 500.
  const limit = limitPassed(reason, said);
  if (limit) return limit;
  if (status === 429 || RATE_LIMIT_REASONS.has(reason)) return "rate-limit";
  if (reason === "quotaExceeded") return /concurren/i.test(said ?? "") ? "rate-limit" : "quota";
  if (status === 408 || (status >= 500 && status !== 501) || PASSING_REASONS.has(reason)) return "passing";
  if (status === 401) return "unauthenticated";
  if (status === 403 && (reason === "accessDenied" || reason === "")) return "denied";
  // A proxy's or a wrong endpoint's 404 page says nothing about the warehouse.
  return status === 404 && said ? "not-found" : "other";
}
