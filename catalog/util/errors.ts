export type ErrorCode =
  | "invalid"
  | "configuration"
  | "unauthenticated"
  | "forbidden"
  | "not-found"
  | "ambiguous"
  | "conflict"
  | "stale"
  | "unconfirmed"
  | "too-large"
  | "rate-limited"
  | "unavailable";

/** An expected failure. Its message is shown to people as it is, so it names the cause and the fix. */
export class HeliosError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
