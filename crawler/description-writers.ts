import type { DescriptionWriter, DescriptionWriters } from "#catalog/model/write-back.ts";
import type { ConfiguredSource } from "./configured-source.ts";

/** Opening a source connects to nothing. */
export async function descriptionWritersOf(sources: ConfiguredSource[]): Promise<DescriptionWriters> {
  const writers = new Map<string, DescriptionWriter>();
  for (const { name, open } of sources.filter(({ writesBack }) => writesBack)) {
    const { descriptionWriter } = await open();
    if (descriptionWriter) writers.set(name, descriptionWriter);
  }
  return writers;
}
