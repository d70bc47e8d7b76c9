import { z } from "zod";
import { HISTORY_DAYS } from "../model/time.ts";

export const lineageSettings = z
  .strictObject({
    /** An edge from the job log is hidden once no job has shown it for this long. A quarter fits. */
    jobEdgeDays: z.int().min(1).max(HISTORY_DAYS).default(100),
  })
  .prefault({});
