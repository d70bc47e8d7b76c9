import { createHash } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { Problem } from "#catalog/model/crawl.ts";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { checkJsonLimits } from "#catalog/util/json-limits.ts";
import { isObject, type JsonObject } from "../shared/json.ts";
import { listedChecksum, NOT_AS_EXPORTED, openUnpacked } from "./manifest.ts";

/** Above 10,000 columns that each have the longest description allowed. */
const MAX_LINE_MIB = 64;
const NEWLINE = 0x0a;

/** Keys on a file's first and last line, so that it shows a cut also where it is copied without its manifest. */
const FIRST = "helios#first";
const LAST = "helios#last";

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** One `.ndjson` file of an export, gzipped or not. */
export class NdjsonFile {
  /** Set once reading has ended, unless every line was read. */
  problem: Problem | undefined;
  /** Set once reading has ended, if the file is just as `helios export` wrote it. */
  isVerified = false;
  private readonly plainPath: string;

  constructor(
    private readonly folder: string,
    private readonly name: string,
  ) {
    this.plainPath = join(folder, name);
  }

  /** The plain file and the gzipped one, as far as they exist. */
  paths(): string[] {
    return [this.plainPath, `${this.plainPath}.gz`].filter((path) => existsSync(path));
  }

  /** Skips and counts damaged lines, which include those for which `parse` throws a `HeliosError`. */
  async *read<Item>(parse: (line: JsonObject) => Item, signal?: AbortSignal): AsyncGenerator<Item> {
    const [path, rival] = this.paths();
    if (!path || rival) {
      const message = rival
        ? "The file exists both plain and gzipped. Remove the one that is out of date."
        : "The file does not exist, plain or gzipped.";
      this.problem = { subject: this.plainPath, message };
      return;
    }

    let lineNumber = 0;
    let faults = 0;
    const fault = (message: string) => {
      faults++;
      this.problem ??= { subject: `${path}, line ${lineNumber}`, message };
    };
    const listed = await listedChecksum(this.folder, this.name).catch((error) => {
      this.problem = { subject: path, message: messageOf(error) };
    });
    const hash = createHash("sha256");
    async function* chunks(file: string) {
      for await (const chunk of openUnpacked(file)) {
        hash.update(chunk);
        yield chunk;
      }
    }
    let [hasFirst, hasLast] = [false, false];
    const lines = linesOf(chunks(path));
    try {
      for (;;) {
        signal?.throwIfAborted();
        lineNumber++;
        const next = await lines.next().catch((error) => fault(whyUnreadable(error)));
        if (!next || next.done) break;
        try {
          const line = objectIn(next.value);
          if (!line) continue;
          hasFirst ||= FIRST in line;
          hasLast ||= LAST in line;
          yield parse(line);
        } catch (error) {
          if (!(error instanceof HeliosError)) throw error;
          fault(error.message);
        }
      }
    } finally {
      await lines.return();
    }
    if (this.problem && faults > 1) this.problem.message += ` In all, ${faults} lines could not be read.`;
    this.isVerified = listed === hash.digest("hex");
    if (listed && !this.isVerified) this.problem ??= { subject: path, message: NOT_AS_EXPORTED };
    if (hasFirst !== hasLast)
      this.problem ??= { subject: path, message: "The file is cut short. Copy or export it again." };
  }
}

/** Splits at line feeds. Unlike `readline`, it refuses a line that would fill the memory. */
async function* linesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer, void> {
  let parts: Buffer[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      parts.push(chunk.subarray(start, end));
      length += end - start;
      if (length > MAX_LINE_MIB * 2 ** 20) throw new Error(`this line is longer than ${MAX_LINE_MIB} MiB`);
      if (newline >= 0) {
        yield Buffer.concat(parts);
        parts = [];
        length = 0;
      }
      start = end + 1;
    }
  }
  if (length > 0) yield Buffer.concat(parts);
}

function whyUnreadable(error: NodeJS.ErrnoException): string {
  if (error.code === "Z_BUF_ERROR") return "The gzip file is cut short here. Copy or export it again.";
  if (error.code === "Z_DATA_ERROR")
    return `The gzip file is damaged (${error.message}). Copy or export it again.`;
  return `Reading stopped: ${messageOf(error)}.`;
}

/** Undefined for a blank line. */
function objectIn(bytes: Buffer): JsonObject | undefined {
  checkJsonLimits("The line", bytes, MAX_LINE_MIB * 2 ** 20);
  let value: unknown;
  try {
    const line = utf8.decode(bytes);
    if (line.trim() === "") return undefined;
    value = JSON.parse(line);
  } catch (error) {
    throw new HeliosError(
      "invalid",
      error instanceof SyntaxError
        ? "The line is not valid JSON. Each line must hold one whole object."
        : "The line is not UTF-8 text. Save the file as UTF-8, or name it .gz if it is gzipped.",
    );
  }
  if (isObject(value)) return value;
  throw new HeliosError("invalid", "The line is not a JSON object. Each line must hold one whole object.");
}

/** Gzipped, and with its first and last line marked. */
export function writeLines(
  path: string,
  lines: Iterable<JsonObject> | AsyncIterable<JsonObject>,
): Promise<void> {
  async function* text() {
    let held: JsonObject | undefined;
    for await (const line of lines) {
      if (held) yield `${JSON.stringify(held)}\n`;
      held = held ? line : { ...line, [FIRST]: true };
    }
    if (held) yield `${JSON.stringify({ ...held, [LAST]: true })}\n`;
  }
  return pipeline(text, createGzip(), createWriteStream(path, { flush: true }));
}
