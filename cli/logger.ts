import { type Logger, pino } from "pino";

/** JSON lines on standard error, with the configuration's secrets taken out. */
export function createLogger(redact: (text: string) => string): Logger {
  return pino(
    { level: process.env.HELIOS_LOG_LEVEL ?? "info", hooks: { streamWrite: redact } },
    process.stderr,
  );
}
