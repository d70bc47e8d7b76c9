import type { DatasetFacts, TableFacts } from "#catalog/model/facts.ts";
import { type CleanupSettings, type Rates, US_RATES } from "#catalog/model/settings/cleanup.ts";
import { DAY, HOUR } from "#catalog/util/time.ts";

const GIB = 2 ** 30;
const TIB = 2 ** 40;
const LONG_TERM_AFTER = 90 * DAY;

export function ratesIn(
  { prices: { currency, byLocation, ...general } }: CleanupSettings,
  location = "",
): Rates {
  const local = Object.entries(byLocation).find(([name]) => name.toLowerCase() === location.toLowerCase());
  return { ...US_RATES, ...general, ...local?.[1] };
}

/** What a month of one physical table costs under its dataset's billing model. */
export function storageCost(table: TableFacts, dataset: DatasetFacts, rates: Rates, now: number): number {
  // Snapshots and clones report their full size but are billed only for what differs, which is not known.
  if (table.kind === "view" || table.external || table.copyOf || dataset.linkedFrom) return 0;
  const { activePhysicalBytes, longTermPhysicalBytes, activeLogicalBytes, longTermLogicalBytes } =
    table.storage ?? {};
  if (dataset.billingModel === "physical" && (activePhysicalBytes ?? longTermPhysicalBytes) !== undefined) {
    return (
      ((activePhysicalBytes ?? 0) * rates.activePhysical +
        (longTermPhysicalBytes ?? 0) * rates.longTermPhysical) /
      GIB
    );
  }
  const size = table.sizeBytes ?? 0;
  const isOld = now - (table.modifiedAt ?? now) > LONG_TERM_AFTER;
  const longTerm =
    longTermLogicalBytes ??
    (activeLogicalBytes === undefined ? (isOld ? size : 0) : Math.max(0, size - activeLogicalBytes));
  const active = activeLogicalBytes ?? Math.max(0, size - longTerm);
  return (active * rates.activeLogical + longTerm * rates.longTermLogical) / GIB;
}

export const scanCost = (bytesBilled: number, rates: Rates): number =>
  (bytesBilled / TIB) * rates.perTiBScanned;

export const slotCost = (slotMs: number, rates: Rates): number => (slotMs / HOUR) * rates.perSlotHour;

/** What some jobs used. The reserved figures are of those among them that ran in a reservation. */
export interface Work {
  bytesBilled: number;
  reservedBytes: number;
  reservedSlotMs: number;
}

/** A reservation is paid for by slot time, though the log gives its jobs' bytes as billed too. */
export const computeCost = ({ bytesBilled, reservedBytes, reservedSlotMs }: Work, rates: Rates): number =>
  scanCost(bytesBilled - reservedBytes, rates) + slotCost(reservedSlotMs, rates);
