export type ErrorCode =
  | "invalid"
  | "configuration"
  | "unauthenticated"
  | "forbidden"
  | "not-found"
  | "ambiguous"
  | "conflict"
  | "stale"
  | "too-large"
  | "rate-limited"
  | "unavailable";

const brand = Symbol.for("helios.error");

/** An expected failure. Its message is shown to people as it is, so it names the cause and the fix. */
export class HeliosError extends Error {
  readonly [brand] = true;

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  // The portal and the command line are bundled apart, and each holds its own copy of this class.
  static override [Symbol.hasInstance](value: unknown): value is HeliosError {
    return typeof value === "object" && value !== null && brand in value;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
