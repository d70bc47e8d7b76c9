import { hash } from "node:crypto";
import { Cron } from "croner";
import { z } from "zod";
import type { Remover } from "#catalog/model/removal.ts";
import type { Source, SourceType } from "#catalog/model/source.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { sourceTypes } from "./sources/registry.ts";

const schedule = z.string().superRefine((pattern, context) => {
  try {
    if (!new Cron(pattern).nextRun()) context.addIssue("is a schedule that never comes due");
  } catch {
    context.addIssue(
      'must be a cron schedule such as "0 * * * *": minute (0-59), hour (0-23), day (1-31), month (1-12) and weekday (0-6)',
    );
  }
});

export const fullSweepHours = z.number().nonnegative().default(24).meta({
  title: "Hours between full sweeps",
  description: "How often a crawl fetches every table, even those that seem unchanged.",
  advanced: true,
});

const commonSettings = z.strictObject({
  name: z
    .string()
    .regex(/^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_. -]*$/u, "may hold only letters, digits, spaces and _ . -")
    .describe("Identifies the source's facts."),
  schedule: schedule
    .optional()
    .describe(
      "Cron, in the server's time zone. Without it, the source is crawled at first start and on request.",
    ),
  fullSweepHours,
});

export interface ConfiguredSource extends z.output<typeof commonSettings> {
  type: string;
  /** An application's database or event stream. */
  upstream: boolean;
  /** Its settings allow descriptions to be written to it. */
  writesBack: boolean;
  /** It was added in the portal, and is not from the configuration file. */
  added: boolean;
  /** The same wherever the same things are read, with whichever credentials and from whichever folder. */
  fingerprint: string;
  open(): Promise<Source>;
  /** Absent where tables cannot be dropped through this source. */
  openRemover?(keyFile: string | undefined): Promise<Remover>;
}

/** One entry under `sources`. Its paths are relative to `configFolder`. */
export function sourceSettings(configFolder: string): z.ZodType<ConfiguredSource> {
  const variants = sourceTypes.map((sourceType: SourceType) =>
    commonSettings
      .extend({ type: z.literal(sourceType.type) })
      .extend(sourceType.settings as Record<never, never>)
      .transform(({ name, type, schedule, fullSweepHours, ...own }) => ({
        name,
        type,
        schedule,
        fullSweepHours,
        upstream: sourceType.upstream ?? false,
        writesBack: "writeBack" in own && own.writeBack === true,
        added: false,
        fingerprint: fingerprintOf(sourceType, own),
        open: () => sourceType.open(own, configFolder),
        openRemover: sourceType.openRemover?.bind(sourceType, own),
      })),
  );
  type Variant = (typeof variants)[number];
  return z.discriminatedUnion("type", variants as [Variant, ...Variant[]], {
    error: `must be one of ${sourceTypes.map(({ type }) => type).join(", ")}`,
  });
}

function fingerprintOf({ type, settings }: SourceType, own: object): string {
  const isPlain = ([key]: [string, unknown]) => {
    const { secret, path } = z.globalRegistry.get(settings[key] as z.ZodType) ?? {};
    return !secret && !path;
  };
  return hash("sha256", JSON.stringify([type, Object.entries(own).filter(isPlain)]), "base64url");
}

/** No names means every source. */
export function chooseSources(sources: ConfiguredSource[], names: string[]): ConfiguredSource[] {
  const known = sources.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new HeliosError(
      "configuration",
      `No source is named "${unknown}". The sources are: ${known.join(", ") || "none so far"}.`,
    );
  }
  return sources.filter(({ name }) => names.length === 0 || names.includes(name));
}
