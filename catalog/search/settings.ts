import { z } from "zod";
import { allowUnencrypted, exposesSecrets, UNENCRYPTED_URL } from "../model/encryption.ts";

const meilisearchSettings = z
  .strictObject({
    url: z.url({ protocol: /^https?$/, error: "must be an address that starts with http:// or https://" }),
    key: z.string().min(1).optional(),
    index: z
      .string()
      .regex(/^[\w-]{1,100}$/, "may hold only letters, digits, - and _")
      .default("helios")
      .describe("Give each catalog its own. `NAME-next` is used during a rebuild."),
    allowUnencrypted,
  })
  .refine((given) => !given.key || !exposesSecrets(given), UNENCRYPTED_URL);

export const searchSettings = z
  .strictObject({
    semantic: z
      .boolean()
      .default(true)
      .describe("Search by meaning. With `false`, no model is fetched or run."),
    modelFolder: z.string().min(1).optional().describe("Read the model from here, and never download it."),
    meilisearch: meilisearchSettings
      .optional()
      .describe(
        "A server's `url`, and a `key` that may search and manage documents, settings, tasks and indexes.",
      ),
  })
  .prefault({});
