import { z } from "zod";
import { teamName } from "../access/settings.ts";
import { allowUnencrypted, exposesSecrets, UNENCRYPTED_URL } from "../model/encryption.ts";
import { webhookAddress } from "../notifications/settings.ts";

export const onboardingSettings = z
  .strictObject({
    teams: z
      .array(teamName)
      .default([])
      .describe("Who may have rows copied, besides stewards and a source's owners."),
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
      .optional()
      .describe("The `url` of your ingestion tool, and any bearer `token`."),
    arrivalHours: z
      .number()
      .nonnegative()
      .default(24)
      .describe("How long a new destination may take to appear."),
  })
  .prefault({});
