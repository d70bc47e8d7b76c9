import type { TableRef } from "./names.ts";

/** From the right, as only a project's id may hold dots. Parts that the name lacks are empty. */
export function splitName(namespace: string, name: string): TableRef {
  const parts = name.split(".");
  const [table = "", dataset = ""] = [parts.pop(), parts.pop()];
  return { namespace, project: parts.join("."), dataset, table };
}
