import { resolve } from "node:path";
import type { Removers } from "#catalog/cleanup";
import type { Remover } from "#catalog/model/removal.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import type { Config } from "../config.ts";

/** Connects to each source when first needed, as the operator and never with the crawler's key. */
export async function withRemovers<T>(
  { sources }: Config,
  keyFile: string | undefined,
  work: (removers: Removers) => Promise<T>,
): Promise<T> {
  const opened = new Map<string, Promise<Remover>>();
  const openerOf = (source: string) => sources.find(({ name }) => name === source)?.openRemover;

  function open(source: string): Promise<Remover> {
    const remover = opened.get(source) ?? openerOf(source)?.(keyFile && resolve(keyFile));
    if (!remover)
      throw new HeliosError(
        "unavailable",
        `Helios cannot reach the warehouse behind ${source}. Use the scripts from "helios cleanup plan".`,
      );
    opened.set(source, remover);
    return remover;
  }

  try {
    return await work({ has: (source) => openerOf(source) !== undefined, open });
  } finally {
    await Promise.allSettled([...opened.values()].map(async (remover) => (await remover).close()));
  }
}
