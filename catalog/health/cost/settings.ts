import { z } from "zod";

export const costSettings = z
  .strictObject({
    dailyLimitGiB: z.number().positive().optional().describe("Billing more in a day raises an alert."),
    largeTableGiB: z.number().positive().default(10).describe("Smaller tables get no advice."),
  })
  .prefault({});
