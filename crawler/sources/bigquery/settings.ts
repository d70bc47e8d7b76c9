import { z } from "zod";
import { selectionSettings } from "./selection.ts";

/** BigQuery bills no query for less, and so refuses a lower cap. */
const MIN_BYTES_BILLED = 10 * 2 ** 20;

const projectId = z.string().regex(/^([a-z0-9][a-z0-9.-]*:)?[a-z0-9][a-z0-9_-]*$/, {
  error: "must be a project's id, such as acme-prod, and not its display name",
});

export const settings = {
  projects: z.array(projectId).min(1),
  ...selectionSettings,
  billingProject: projectId.optional(),
  keyFile: z.string().min(1).optional(),
  endpoint: z
    .url({ protocol: /^https?$/, error: "must be an address such as http://127.0.0.1:9050" })
    .optional(),
  changeDetection: z.boolean().default(true),
  jobLog: z
    .strictObject({
      enabled: z.boolean().default(true),
      /** Projects that hold no data of this source, but run queries on it. */
      projects: z.array(projectId).default([]),
      /** When absent, the organization's log is read wherever that is permitted. */
      organization: z.boolean().optional(),
      auditTable: z
        .string()
        .regex(/^\S+\.\w+\.\w+\*?$/, { error: "must be a table's full name: project.dataset.table" })
        .optional(),
    })
    .prefault({}),
  writeBack: z.boolean().default(false),
  maxBytesBilled: z
    .int()
    .min(MIN_BYTES_BILLED)
    .default(10 * 2 ** 30),
  requestsPerSecond: z.number().min(1).default(100),
  concurrency: z.int().min(1).max(300).default(64),
  timeoutSeconds: z.number().positive().max(3600).default(30),
  retries: z.int().min(0).max(20).default(7),
};

export type Settings = z.output<z.ZodObject<typeof settings>>;

/** The project in which queries about `project` run and are paid for. */
export const billingProjectOf = (settings: Settings, project: string) => settings.billingProject ?? project;
