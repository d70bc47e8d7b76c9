/** Commas and semicolons separate the items wherever a list is typed. */
export function splitList(typed: string): string[] {
  return typed
    .split(/[,;\r\n]/)
    .map((item) => item.trim())
    .filter(Boolean);
}
