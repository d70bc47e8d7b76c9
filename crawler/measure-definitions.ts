import type { Asset } from "#catalog/model/asset.ts";
import { isView } from "#catalog/model/facts.ts";
import type { Measurement } from "#catalog/model/source.ts";
import {
  activeDefinitions,
  arrived,
  type Definition,
  endsOf,
  type Measured,
  refOf,
  sourceOfAsset,
  storeMeasure,
} from "#catalog/onboarding";
import type { Catalog } from "#catalog/store";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import type { ConfiguredSource } from "./configured-source.ts";

interface MeasureOptions {
  /** The sources that were just crawled. */
  crawled: string[];
  signal: AbortSignal;
  redact(text: string): string;
}

/**
 * Counts rows on both sides of the definitions that ask for it. It follows a crawl of the destination, whose
 * sizes are then as fresh as the source's count.
 */
export async function measureDefinitions(
  catalog: Catalog,
  sources: ConfiguredSource[],
  options: MeasureOptions,
) {
  const { crawled, signal, redact } = options;
  const measure = async (asset: Asset, timestampColumn: string | undefined) => {
    const source = await sources.find(({ name }) => name === sourceOfAsset(catalog, asset.id))?.open();
    return await source?.measure?.(refOf(asset), { timestampColumn }, signal);
  };

  async function measureBoth(definition: Definition): Promise<Measured> {
    const { source, destination } = endsOf(catalog, definition);
    const { columns, compare } = definition.content;
    const time = columns.find(({ name }) => name === compare.timestampColumn);
    const counted = await measure(destination, time?.name);
    const landed = counted ?? fromMetadata(catalog, definition, destination);
    const upstream = await measure(source, time?.source);
    if (!upstream) throw new HeliosError("unavailable", "The source is no longer configured.");
    return { source: upstream, destination: landed, fromMetadata: !counted };
  }

  for (const definition of activeDefinitions(catalog)) {
    const { compare, destination } = definition.content;
    const isWanted = (compare.rowCount || compare.timestampColumn) && arrived(catalog, destination);
    if (!isWanted || !crawled.includes(sourceOfAsset(catalog, definition.destinationId) ?? "")) continue;
    const result = await measureBoth(definition).catch((error) => ({
      problem: `The rows could not be compared. ${redact(messageOf(error))}`,
    }));
    if (signal.aborted) return;
    await storeMeasure(catalog, definition, result);
  }
}

/** A view has no size, but a staging model has as many rows as its raw table. */
function fromMetadata(catalog: Catalog, { content }: Definition, destination: Asset): Partial<Measurement> {
  const { rowCount, modifiedAt } =
    (isView(destination.kind) ? arrived(catalog, content.rawTable) : destination) ?? {};
  const { compare } = content;
  if ((compare.rowCount && typeof rowCount !== "number") || (compare.timestampColumn && !modifiedAt))
    throw new HeliosError(
      "unavailable",
      "The warehouse's metadata does not tell. Set measureRows on its source.",
    );
  return { rowCount: rowCount ?? undefined, newestAt: modifiedAt ?? undefined };
}
