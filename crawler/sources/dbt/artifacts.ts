import { gunzipSync } from "node:zlib";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { checkJsonLimits } from "#catalog/util/json-limits.ts";
import { MAX_JSON_BYTES, tooLarge } from "../shared/http.ts";
import { isObject, type JsonObject, object, text } from "../shared/json.ts";

/** Each file's kind, as the address of its schema spells it, and the key without which it is of no use. */
export const ARTIFACTS = {
  "manifest.json": { kind: "manifest", holds: "nodes" },
  "catalog.json": { kind: "catalog", holds: "nodes" },
  "run_results.json": { kind: "run-results", holds: "results" },
  "sources.json": { kind: "sources", holds: "results" },
} as const;

export type ArtifactName = keyof typeof ARTIFACTS;
export type Artifacts = Partial<Record<ArtifactName, JsonObject>>;

export const ARTIFACT_NAMES = Object.keys(ARTIFACTS) as ArtifactName[];

const invalid = (subject: string, cause: string) => new HeliosError("invalid", `${subject} ${cause}`);

function unpacked(subject: string, bytes: Buffer): Buffer {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_JSON_BYTES, chunkSize: 1024 * 1024 });
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge(`${subject}, once unpacked,`);
    throw invalid(subject, `is cut short or damaged, and cannot be unpacked (${messageOf(error)}).`);
  }
}

function parsed(subject: string, bytes: Buffer): unknown {
  checkJsonLimits(subject, bytes, MAX_JSON_BYTES);
  const json = new TextDecoder().decode(bytes);
  try {
    return JSON.parse(json);
  } catch {
    if (json.trim() === "") throw invalid(subject, "is empty.");
    // The parser's own message quotes the text, which may be anything.
    const isBegun = json.trimStart().startsWith("{");
    throw invalid(
      subject,
      isBegun ? "is cut short or damaged: it is not valid JSON." : "is not JSON in UTF-8.",
    );
  }
}

/** Plain or gzipped. `subject` is how a message names the file. */
export function parseArtifact(name: ArtifactName, subject: string, bytes: Buffer): JsonObject {
  const artifact = object(parsed(subject, unpacked(subject, bytes)));
  const { kind, holds } = ARTIFACTS[name];
  const schema = text(object(artifact.metadata).dbt_schema_version) ?? "";
  const actual = /\/dbt\/([\w-]{1,40})\/v\d+/.exec(schema)?.[1];
  if (!actual) throw invalid(subject, "is not a dbt artifact: it has no metadata.dbt_schema_version.");
  if (actual !== kind) throw invalid(subject, `holds dbt's ${actual} artifact, and not its ${kind}.`);
  if (!(holds === "nodes" ? isObject : Array.isArray)(artifact[holds])) {
    throw invalid(subject, `lacks the "${holds}" that every ${kind} artifact has.`);
  }
  // Macros are most of a manifest, and are of no use here.
  const { macros, ...rest } = artifact;
  return rest;
}
