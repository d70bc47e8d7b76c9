// What a dbt branch would build, which is compared with the catalog to find what it breaks.
import { hash as digest } from "node:crypto";
import { z } from "zod";

export const branchColumn = z.object({
  path: z.string(),
  type: z.string().optional(),
  mode: z.enum(["required", "repeated"]).optional(),
});

export const branchInput = z.object({
  project: z.string().describe("The dbt project's name"),
  nodes: z
    .array(
      z.object({
        key: z.string().describe("dbt's unique_id, which is the same in whichever schema it is built"),
        configuredName: z
          .string()
          .optional()
          .describe("Its database, schema and alias as the project sets them, joined by dots"),
        code: z.string().describe("The SHA-256 of its raw code without outer white space, in hexadecimal"),
        columns: z.array(branchColumn).optional().describe("Absent where they are not known"),
      }),
    )
    .describe("Every model, seed and snapshot that the branch builds"),
});

export type Branch = z.output<typeof branchInput>;

export const codeDigest = (raw = ""): string => digest("sha256", raw.replaceAll("\r\n", "\n").trim());
