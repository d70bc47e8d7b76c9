// Why a run failed. A message may quote rows, so it only chooses among these classes and is then dropped.

/** Each class, in words, and the phrases by which warehouses and tools tell of it. */
const CLASSES = {
  "access-denied": [
    "Access denied",
    /access denied|permission ?(denied|error)|insufficient privileges|not authorized|forbidden|authentication failed/i,
  ],
  "schema-mismatch": [
    "A column is missing or has another type",
    /unrecognized name|invalid identifier|column \S+ (does not exist|not found)|no such column|unresolved_column|schema does not match|no matching signature|contract that failed/i,
  ],
  "not-found": [
    "A table or file was not found",
    /not ?found|does not exist|no such (file|table)|table_or_view_not_found/i,
  ],
  "already-exists": ["The table already exists", /already exists/i],
  "invalid-data": [
    "Invalid input data",
    /error while reading data|could not (parse|convert|cast)|invalid input syntax|bad \w+ value|division by zero|violates [\w -]+ constraint|conversion error/i,
  ],
  "invalid-query": ["An invalid query", /syntax error|compilation error|pars(er|ing) error/i],
  quota: ["A quota or limit was reached", /quota exceeded|rate limit|exceeded limit for bytes billed/i],
  resources: [
    "Out of memory or other resources",
    /resources exceeded|out ?of ?memory|MemoryError|no space left|response too large/i,
  ],
  timeout: ["Timed out", /timed out|timeout|deadline exceeded/i],
  unavailable: [
    "A service was unavailable",
    /connection ?(refused|reset|error)|could not connect|service ?unavailable|(backend|internal) error/i,
  ],
  cancelled: ["Cancelled", /cancell?ed|sigterm/i],
  // The last two say little, so any phrase above outranks them.
  database: ["An error in the database", /database error|sqlexception/i],
  exception: ["An exception in its code", /[a-z](Error|Exception)\b|\b(Exception|Runtime Error)\b/],
} as const satisfies Record<string, [title: string, phrases: RegExp]>;

export type ErrorClass = keyof typeof CLASSES;

export const titleOfError = (error: ErrorClass): string => CLASSES[error][0];

/** The cause comes early in a message, and SQL or rows after it. */
const CHARACTERS_READ = 1_000;

export function classifyError(message = ""): ErrorClass | null {
  const start = message.slice(0, CHARACTERS_READ);
  return (Object.keys(CLASSES) as ErrorClass[]).find((error) => CLASSES[error][1].test(start)) ?? null;
}

/** Each part is null where the tool does not give it. */
export interface Failure {
  error: ErrorClass | null;
  /** The tool's own id for the run or job. */
  runId: string | null;
  /** The run's page in the tool. */
  url: string | null;
}

export const encodeFailure = (failure: Failure | null | undefined): string | null =>
  failure ? JSON.stringify([failure.error, failure.runId, failure.url]) : null;

export function decodeFailure(stored: string | null): Failure | null {
  if (stored === null) return null;
  const [error, runId, url] = JSON.parse(stored);
  return { error, runId, url };
}
