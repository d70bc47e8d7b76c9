import { isIP } from "node:net";
import { z } from "zod";
import type { UpstreamScheme } from "#catalog/model/systems.ts";

export const name = z
  .string()
  .min(1)
  .max(256)
  .regex(/^\P{Cc}*$/u, "must not hold control characters");

const host = z
  .string()
  .trim()
  .toLowerCase()
  .max(253)
  .refine(
    (given) => isIP(given) !== 0 || /^\w[\w.-]*$/.test(given),
    "must be a host's name or IP address alone, such as db.example.com",
  );

export const seconds = z.number().positive().max(3600);

export const password = z
  .string()
  .optional()
  .meta({ title: "Password", description: "That account's password.", secret: true });

export const caFile = z.string().min(1).optional().meta({
  title: "Certificate authority",
  description: "A PEM file, where the server's certificate is not signed by a public authority.",
  path: true,
  advanced: true,
});

export const namespaceOf = (system: UpstreamScheme, description: string) =>
  z
    .string()
    .regex(new RegExp(`^${system}://[^\\s/@?]+$`), `must have the form ${system}://host:port`)
    .optional()
    .meta({ title: "Namespace", description, advanced: true });

export function patternSettings(examples: { include: string; exclude: string }) {
  const patterns = z.array(name).default([]);
  return {
    include: patterns.meta({
      title: "Include",
      description: `Patterns such as ${examples.include}. By default, everything.`,
    }),
    exclude: patterns.meta({ title: "Exclude", description: `Patterns such as ${examples.exclude}.` }),
  };
}

/** What every database server takes, with `own` after its address. */
export function databaseSettings<Own extends z.ZodRawShape>(
  system: UpstreamScheme,
  defaultPort: number,
  own: Own,
) {
  return {
    host: host.meta({ title: "Host", description: "The server's name or IP address. A replica will do." }),
    port: z
      .int()
      .min(1)
      .max(65_535)
      .default(defaultPort)
      .meta({ title: "Port", description: "Its TCP port." }),
    ...own,
    password,
    ssl: z.enum(["verify", "unverified", "off"]).optional().meta({
      title: "TLS",
      description: "By default the connection is encrypted and the certificate verified, except on loopback.",
    }),
    caFile,
    ...patternSettings({ include: "sales or sales.orders_*", exclude: "tmp_* or *.*_backup" }),
    namespace: namespaceOf(
      system,
      "The server as other tools know it, where that is not this host and port.",
    ),
    connectTimeoutSeconds: seconds.default(10).meta({
      title: "Seconds to connect",
      description: "The deadline for connecting and signing in.",
      advanced: true,
    }),
    timeoutSeconds: seconds
      .default(60)
      .meta({ title: "Seconds for a query", description: "The deadline of each query.", advanced: true }),
  };
}

export const user = name.meta({ title: "User", description: "An account that can only read." });

export const optionalDatabase = name.optional().meta({
  title: "Database",
  description: "By default, every database that the account can see.",
});

export type DatabaseSettings = z.output<
  z.ZodObject<ReturnType<typeof databaseSettings<Record<never, never>>>>
> & {
  user?: string;
  database?: string;
};
