import { z } from "zod";
import { selectionSettings } from "./selection.ts";

/** BigQuery bills no query for less, and so refuses a lower cap. */
export const MIN_BYTES_BILLED = 10 * 2 ** 20;

const projectId = z.string().regex(/^([a-z0-9][a-z0-9.-]*:)?[a-z0-9][a-z0-9_-]*$/, {
  error: "must be a project's id, such as acme-prod, and not its display name",
});

const projectPattern = z.string().regex(/^!?([a-z0-9*][a-z0-9.*-]*:)?[a-z0-9*][a-z0-9_*-]*$/, {
  error: "must be a project's id, such as acme-prod, or a pattern such as acme-*, and not its display name",
});

export const settings = {
  projects: z.array(projectPattern).min(1).meta({
    title: "Projects",
    description: "Project ids, or patterns such as acme-*. A leading ! leaves some out.",
    listable: true,
  }),
  ...selectionSettings,
  billingProject: projectId.optional().meta({
    title: "Billing project",
    description: "Where queries run and are paid for. By default, each project itself.",
  }),
  keyFile: z.string().min(1).optional().meta({
    title: "Key file",
    description: "A service account's JSON key. Without it, Google's default credentials are used.",
    path: true,
  }),
  endpoint: z
    .url({ protocol: /^https?$/, error: "must be an address such as http://127.0.0.1:9050" })
    .optional()
    .meta({ title: "Endpoint", description: "An emulator or private endpoint.", advanced: true }),
  changeDetection: z.boolean().default(true).meta({
    title: "Detect changes",
    description: "Fetch only the tables that changed, at the cost of one query for each region.",
    advanced: true,
  }),
  jobLog: z
    .strictObject({
      enabled: z
        .boolean()
        .default(true)
        .meta({ title: "Read the job log", description: "Usage and lineage come from it." }),
      projects: z.array(projectPattern).default([]).meta({
        title: "Other projects",
        description: "Projects that hold no data of this source, but run queries on it.",
      }),
      organization: z.boolean().optional().meta({
        title: "Organization's log",
        description: "When unset, it is read wherever that is permitted.",
      }),
      auditTable: z
        .string()
        .regex(/^\S+\.\w+\.\w+\*?$/, { error: "must be a table's full name: project.dataset.table" })
        .optional()
        .meta({
          title: "Audit table",
          description:
            "A sink's table or Log Analytics view to read the audit log from, in place of Cloud Logging.",
        }),
      loggingRequestsPerMinute: z.int().min(1).default(50).meta({
        title: "Logging requests a minute",
        description: "Cloud Logging's quota is 60 unless it was raised.",
      }),
    })
    .prefault({})
    .meta({ title: "Job log", description: "Which job logs are read.", advanced: true }),
  writeBack: z.boolean().default(false).meta({
    title: "Write descriptions back",
    description: "Lets stewards write descriptions to BigQuery.",
    advanced: true,
  }),
  measureRows: z.boolean().default(false).meta({
    title: "Measure rows",
    description:
      "Lets Helios count rows and find the newest timestamp, to compare a table with its source. These queries are billed.",
    advanced: true,
  }),
  maxBytesBilled: z
    .int()
    .min(MIN_BYTES_BILLED)
    .default(10 * 2 ** 30)
    .meta({
      title: "Most bytes billed",
      description: "The cap on each query; at least 10 MiB.",
      advanced: true,
    }),
  requestsPerSecond: z
    .number()
    .min(1)
    .default(100)
    .meta({ title: "Requests a second", description: "For each API method.", advanced: true }),
  concurrency: z
    .int()
    .min(1)
    .max(300)
    .default(64)
    .meta({ title: "Concurrency", description: "Requests under way at once.", advanced: true }),
  timeoutSeconds: z
    .number()
    .positive()
    .max(3600)
    .default(30)
    .meta({ title: "Timeout in seconds", description: "The deadline of one request.", advanced: true }),
  retries: z
    .int()
    .min(0)
    .max(20)
    .default(7)
    .meta({ title: "Retries", description: "For each request.", advanced: true }),
};

export type Settings = z.output<z.ZodObject<typeof settings>> & {
  /** Once patterns are resolved: the projects that only a pattern names, which may well hold no data. */
  matched?: string[];
};

/** The project in which queries about `project` run and are paid for. */
export const billingProjectOf = (settings: Settings, project: string) => settings.billingProject ?? project;
