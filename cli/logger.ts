import type { Writable } from "node:stream";
import { type Logger, pino } from "pino";
import { HeliosError } from "#catalog/util/errors.ts";
import { printableJson } from "#catalog/util/text.ts";

/** Each level as Cloud Logging spells it. */
const SEVERITIES: Record<string, string> = {
  debug: "DEBUG",
  info: "INFO",
  warn: "WARNING",
  error: "ERROR",
  fatal: "CRITICAL",
};

/** Past this, lines are dropped: a reader that has stalled must not take the portal's memory. */
const MAX_UNREAD_BYTES = 4 * 1024 * 1024;

const JSON_STRING = /"(?:[^"\\]|\\.)*"/g;

/** JSON lines on standard error, with the configuration's secrets taken out. */
export function createLogger(redact: (text: string) => string, output: Writable = process.stderr): Logger {
  // Someone at a terminal wants to see the address, and not every request.
  const level = process.env.HELIOS_LOG_LEVEL?.toLowerCase() || (process.stderr.isTTY ? "warn" : "info");
  const levels = [...Object.keys(SEVERITIES), "silent"];
  if (!levels.includes(level))
    throw new HeliosError("configuration", `HELIOS_LOG_LEVEL must be one of ${levels.join(", ")}.`);

  // Only within strings, or a secret such as a port would break the line's numbers.
  const withoutSecrets = (line: string) =>
    redact(line) === line
      ? line
      : line.replace(JSON_STRING, (text) => JSON.stringify(redact(JSON.parse(text))));
  // The portal outlives a log collector that has gone.
  output.on("error", () => {});
  return pino(
    {
      level,
      base: undefined,
      messageKey: "message",
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label, severity: SEVERITIES[label] }) },
      serializers: { err: describeError },
    },
    {
      write: (line) =>
        void (output.writableLength < MAX_UNREAD_BYTES && output.write(printableJson(withoutSecrets(line)))),
    },
  );
}

/** Libraries hang requests, headers and query parameters on their errors, so only these fields are taken. */
function describeError(error: Error) {
  const { type, message, stack, code } = pino.stdSerializers.err(error) ?? {};
  return { type, message: message ?? String(error), stack, code };
}
