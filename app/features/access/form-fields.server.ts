import { z } from "zod";

/** `finance, people` as typed into one field. */
export const typedList = z
  .string()
  .default("")
  .transform((text) => text.split(/[,;]/).filter((name) => name.trim() !== ""));

export const unlessEmpty = z
  .string()
  .optional()
  .transform((text) => text?.trim() || undefined);
