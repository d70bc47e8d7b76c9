import { z } from "zod";
import { allowUnencrypted, exposesSecrets, UNENCRYPTED_URL } from "../model/encryption.ts";

const meilisearchSettings = z
  .strictObject({
    url: z.url({ protocol: /^https?$/, error: "must be an address that starts with http:// or https://" }),
    key: z.string().min(1).optional(),
    index: z
      .string()
      .regex(/^[\w-]{1,100}$/, "may hold only letters, digits, - and _")
      .default("helios"),
    allowUnencrypted,
  })
  .refine((given) => !given.key || !exposesSecrets(given), UNENCRYPTED_URL);

export const searchSettings = z
  .strictObject({
    semantic: z.boolean().default(true),
    /** A folder that holds the model, for a machine that cannot reach a model hub. */
    modelFolder: z.string().min(1).optional(),
    meilisearch: meilisearchSettings.optional(),
  })
  .prefault({});
