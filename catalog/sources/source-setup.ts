// What passes between the portal and the crawler while an administrator sets up a source.
import { z } from "zod";
import type { Problem } from "#catalog/model/crawl.ts";
import type { Diagnosis, SettingMeta } from "#catalog/model/source.ts";

/** Only variables that begin with this can be named in the portal. */
export const VARIABLE_PREFIX = "HELIOS_SOURCE_";

export const sourceDraft = z.strictObject({
  name: z.string().trim().max(60),
  type: z.string().max(60),
  schedule: z.string().trim().max(200).nullable().default(null).describe("Cron, or null for none"),
  settings: z
    .record(z.string(), z.unknown())
    .default({})
    .describe(
      `The type's keys, as in the configuration. Secrets and paths name a ${VARIABLE_PREFIX} variable.`,
    ),
});

export type SourceDraft = z.output<typeof sourceDraft>;

export interface SettingField extends SettingMeta {
  /** Dotted where settings are nested. */
  key: string;
  kind: "text" | "number" | "boolean" | "choice" | "list" | "map" | "variable";
  required: boolean;
  default?: unknown;
  choices?: string[];
}

export interface SourceForm {
  type: string;
  title: string;
  summary: string;
  upstream: boolean;
  fields: SettingField[];
}

export interface Fault {
  /** A field's key, or `name`, `type` or `schedule`. */
  field: string;
  /** Worded to follow the field's name. It never repeats a secret's value. */
  message: string;
}

export interface SourcePreview {
  found: { name: string; kind: string; columnCount: number }[];
  /** The source holds more, or was too slow to list in full. */
  truncated: boolean;
  problems: Problem[];
}

export interface SourceSetup {
  forms(): SourceForm[];
  /** The names of the variables that are set aside for sources. */
  variables(): string[];
  /** The names that the configuration file gives its sources. */
  namesInFile(): string[];
  /** Connects to nothing. Without faults, `draft` is in the form in which it is stored. */
  check(draft: SourceDraft): { draft: SourceDraft; faults: Fault[] };
  /** Answers within a deadline, as `preview` does. Both take a checked draft and store nothing. */
  test(draft: SourceDraft): Promise<Diagnosis[]>;
  preview(draft: SourceDraft): Promise<SourcePreview>;
  /** Throws a `HeliosError` if they cannot be listed. */
  listOptions(draft: SourceDraft): Promise<string[]>;
  /** Call once the stored sources have changed. */
  reload(): void;
  /** Present in the built-in demo. The portal then restarts at the same address, on a catalog of real data. */
  leaveDemo?(): void;
}
