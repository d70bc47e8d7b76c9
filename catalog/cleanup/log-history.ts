// What the job log holds on each asset, over all 25 months. Days are whole days since 1970.
import type { Catalog } from "../catalog.ts";
import { DAY } from "../model/time.ts";
import { everyRead, everyWrite } from "../usage/history.ts";
import { KINDS_OF_USE, type Reader } from "../usage/pattern.ts";

export const dayNumber = (time: number): number => Math.floor(time / DAY);

export const inOrder = (days: Iterable<number>): number[] => [...new Set(days)].sort((a, b) => a - b);

interface Series extends Reader {
  /** In order. */
  days: number[];
  lastDay: number;
}

/** One reader's reads that built one thing, or nothing. */
export interface ReadSeries extends Series {
  /** The asset that they built. Null if they built nothing, or something outside the catalog. */
  built: number | null;
}

export interface History {
  /** Newest first. Without the asset's reads of itself, tests, refreshes and Helios's own. */
  reads: ReadSeries[];
  /** Newest first. */
  writes: Series[];
  /** The last day on which no usable text accounted for a read. */
  lastBlindDay: number;
  /** For the writes of the last 30 days. */
  bytesBilled: number;
}

/** Adds a day to the series with this key, which it starts if need be. */
function addDay<Own extends object>(
  all: (Series & Own)[],
  index: Map<string, Series & Own>,
  key: string,
  start: Reader & Own,
  at: number,
) {
  let series = index.get(key);
  if (!series) {
    series = { ...start, days: [], lastDay: 0 };
    index.set(key, series);
    all.push(series);
  }
  series.days.push(dayNumber(at));
}

function historiesOf(catalog: Catalog, ids: readonly number[]): (id: number) => History {
  const histories = new Map<number, History>();
  const historyOf = (id: number): History => {
    const history = histories.get(id) ?? { reads: [], writes: [], lastBlindDay: 0, bytesBilled: 0 };
    histories.set(id, history);
    return history;
  };
  const readerNumbers = new Map<Reader, number>();
  const numberOf = (reader: Reader) =>
    readerNumbers.get(reader) ?? readerNumbers.set(reader, readerNumbers.size).size - 1;

  const readSeries = new Map<string, ReadSeries>();
  for (const { assetId, at, reader, kind, destination, isSelf, unexplained } of everyRead(catalog, { ids })) {
    const built = destination?.assetId ?? null;
    // Defining a view reads nothing, and what a crawled view needs is known from its SQL.
    if (
      isSelf ||
      !KINDS_OF_USE.some((use) => use === reader.kind) ||
      (kind === "create-view" && built !== null)
    )
      continue;
    const history = historyOf(assetId);
    addDay<Pick<ReadSeries, "built">>(
      history.reads,
      readSeries,
      `${assetId} ${numberOf(reader)} ${built}`,
      { ...reader, built },
      at,
    );
    if (unexplained) history.lastBlindDay = Math.max(history.lastBlindDay, dayNumber(at));
  }

  const writeSeries = new Map<string, Series>();
  for (const { assetId, at, reader, bytesBilled } of everyWrite(catalog, { ids })) {
    if (reader.kind === "helios") continue;
    const history = historyOf(assetId);
    addDay(history.writes, writeSeries, `${assetId} ${numberOf(reader)}`, reader, at);
    if (at >= catalog.now() - 30 * DAY) history.bytesBilled += bytesBilled ?? 0;
  }

  for (const series of [...readSeries.values(), ...writeSeries.values()]) {
    series.days = inOrder(series.days);
    series.lastDay = series.days.at(-1) ?? 0;
  }
  for (const { reads, writes } of histories.values()) {
    for (const list of [reads, writes]) list.sort((a, b) => b.lastDay - a.lastDay);
  }
  return historyOf;
}

const ASSETS_AT_ONCE = 500;

/** For any number of assets, with only a few hundred histories in memory at a time. */
export function* withHistories(
  catalog: Catalog,
  ids: readonly number[],
): Generator<[id: number, history: History]> {
  for (let start = 0; start < ids.length; start += ASSETS_AT_ONCE) {
    const some = ids.slice(start, start + ASSETS_AT_ONCE);
    const historyOf = historiesOf(catalog, some);
    for (const id of some) yield [id, historyOf(id)];
  }
}

export const historyOf = (catalog: Catalog, id: number): History => historiesOf(catalog, [id])(id);
