import { z } from "zod";
import type { FormRequest } from "#app/route.server.ts";
import { decide, decisionInput } from "#catalog/cleanup";
import { parseInput } from "#catalog/util/validation.ts";

/** Accounts travel in one field, since an address holds no space. */
export const accountsField = z
  .string()
  .default("")
  .transform((text) => text.split(" ").filter(Boolean));

const jsonField = z.string().transform((text, context): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue("must be JSON");
    return z.NEVER;
  }
});

const fields = z.object({
  decision: z.string(),
  assets: jsonField,
  reason: z.string().optional(),
  until: z.string().optional(),
  replacement: z.string().optional(),
  acknowledged: accountsField,
  callsOff: z.coerce.number().optional(),
});

/** Carries out what `DecisionForm` sent. */
export function decideFromForm({ catalog, form }: FormRequest, sessionId?: number) {
  return decide(catalog, parseInput(decisionInput, { ...form(fields), sessionId }));
}
