import { z } from "zod";

export const costSettings = z
  .strictObject({
    dailyLimitGiB: z.number().positive().optional(),
    /** Smaller tables get no advice. */
    largeTableGiB: z.number().positive().default(10),
  })
  .prefault({});
