import { z } from "zod";
import { teamName } from "../access/settings.ts";
import { allowUnencrypted, exposesSecrets, UNENCRYPTED_URL } from "../model/encryption.ts";
import { webhookAddress } from "../notifications/settings.ts";

export const onboardingSettings = z
  .strictObject({
    /** Besides stewards and a source's owners, who may have its rows copied to the warehouse. */
    teams: z.array(teamName).default([]),
    webhook: z
      .strictObject({
        url: webhookAddress,
        token: z
          .string()
          .regex(/^[!-~]+$/, "must be printable ASCII without spaces")
          .optional(),
        allowUnencrypted,
      })
      .refine((given) => !exposesSecrets(given), UNENCRYPTED_URL)
      .optional(),
    /** How long a new destination may take to appear before that is a gap. */
    arrivalHours: z.number().nonnegative().default(24),
  })
  .prefault({});
