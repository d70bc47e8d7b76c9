import { z } from "zod";
import type { VisibleCatalog } from "#catalog/access";
import type { Owner } from "#catalog/model/asset.ts";
import { dayOf } from "#catalog/util/time.ts";
import type { ToolResult } from "./result.ts";

export interface McpTool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  /** For the assistant: when to call it, and how to read its answer. */
  description: string;
  input: Input;
  writes?: boolean;
  answer(catalog: VisibleCatalog, input: z.output<Input>): ToolResult | Promise<ToolResult>;
}

export const tool = <Input extends z.ZodObject>(definition: McpTool<Input>): McpTool => definition;

export const assetName = z
  .string()
  .min(1)
  .max(4_096)
  .describe("A full name as search_assets gives it (project.dataset.table), or a shorter one that is unique");

export const columnPath = z.string().max(4_096).optional();

export function rangeFields(usual: number, most: number) {
  return {
    limit: z.int().min(1).max(most).default(usual),
    offset: z.int().min(0).max(1_000_000).default(0).describe("To read on where an answer was cut"),
  };
}

export const ownersOf = (owners: Owner[]) =>
  owners.map(({ name, title }) => (title === name ? name : `${title} (${name})`));

export const dayOrNothing = (time: number | null) => (time === null ? undefined : dayOf(time));

export const unlessPresent = (status: string | null) => (status === "present" ? undefined : status);
