import { z } from "zod";

export const serverSettings = z.strictObject({
  host: z.string().min(1).default("127.0.0.1"),
  port: z.coerce.number().int().min(0).max(65_535).default(3000),
  /** Kept without a closing slash, so the root is the empty string. */
  basePath: z
    .string()
    .regex(/^(\/?[\w~-][\w.~-]*(\/[\w~-][\w.~-]*)*)?\/?$/, "must be a path such as /catalog")
    .transform((path) => `/${path}`.replace(/^\/+/, "/").replace(/\/$/, ""))
    .default(""),
});

export type ServerSettings = z.output<typeof serverSettings>;
