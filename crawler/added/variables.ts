import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { type SettingField, VARIABLE_PREFIX } from "#catalog/sources";

const NAME = new RegExp(`^${VARIABLE_PREFIX}\\w+$`);

/** The variables that are set aside for sources and have a value. */
export function sourceVariables(env: NodeJS.ProcessEnv = process.env): Map<string, string> {
  const entries = Object.entries(env).filter(
    (entry): entry is [string, string] => NAME.test(entry[0]) && Boolean(entry[1]),
  );
  return new Map(entries.sort(([a], [b]) => a.localeCompare(b)));
}

/** Takes `NAME` and `${NAME}`. Anything else may be the secret itself, so no fault repeats it. */
export function readVariable(
  { path }: SettingField,
  typed: unknown,
  variables: Map<string, string>,
): { reference: string; value: string } | { fault: string } {
  const name = typeof typed === "string" ? typed.replace(/^\$\{(.*)\}$/, "$1") : "";
  if (!NAME.test(name)) {
    const held = path ? "a path" : "the secret";
    return {
      fault: `takes the name of a variable that begins with ${VARIABLE_PREFIX}, and never ${held} itself`,
    };
  }
  const value = variables.get(name);
  if (value === undefined)
    return { fault: `names ${name}, which is not set where Helios runs. Set it, then start Helios again` };
  // This also keeps a secret from passing as a path, and so into a message about a file.
  if (path && !(isAbsolute(value) && existsSync(value)))
    return { fault: `names ${name}, which does not hold the absolute path of a file or folder that exists` };
  return { reference: `\${${name}}`, value };
}
