import { z } from "zod";
import { HISTORY_DAYS } from "../model/time.ts";

export const lineageSettings = z
  .strictObject({
    jobEdgeDays: z
      .int()
      .min(1)
      .max(HISTORY_DAYS)
      .default(100)
      .describe("Hides an edge that no job has shown for this long. The default keeps a quarterly job."),
  })
  .prefault({});
