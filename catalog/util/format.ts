// Numbers rounded for people, shared by the pages, the command line and notifications.

const whole = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const relative = new Intl.RelativeTimeFormat("en", { numeric: "always" });

export const formatNumber = (value: number): string => whole.format(value);
export const formatCompact = (value: number): string => compact.format(value);

/** `1 table`, `2,482 tables` */
export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

/** `a, b, c and 4 more` */
export function someOf(names: string[], most = 3): string {
  const rest = names.length - most;
  return names.slice(0, most).join(", ") + (rest > 0 ? ` and ${formatNumber(rest)} more` : "");
}

const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];

/** In binary units, as BigQuery bills. */
export function formatBytes(bytes: number): string {
  let unit = 0;
  while (Math.abs(bytes) >= 1000 * 1024 ** unit && unit < BYTE_UNITS.length - 1) unit++;
  return `${threeDigits.format(bytes / 1024 ** unit)} ${BYTE_UNITS[unit]}`;
}

/** Making one takes as long as using it a hundred times. */
const moneyFormats = new Map<string, Intl.NumberFormat>();

export function formatMoney(amount: number, currency = "USD"): string {
  const digits = amount === 0 || Math.abs(amount) >= 100 ? 0 : 2;
  const money =
    moneyFormats.get(currency + digits) ??
    new Intl.NumberFormat("en", { style: "currency", currency, maximumFractionDigits: digits });
  moneyFormats.set(currency + digits, money);
  return amount > 0 && amount < 0.005 ? `<${money.format(0.01)}` : money.format(amount);
}

const TIME_UNITS = [
  ["year", 365 * 86_400_000],
  ["month", 30 * 86_400_000],
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

export function formatRelative(time: number, now: number): string {
  const [unit, length] = TIME_UNITS.find(([, length]) => Math.abs(time - now) >= length) ?? [];
  if (!unit) return time > now ? "in a moment" : "just now";
  return relative.format(Math.trunc((time - now) / length), unit);
}

/** `0.4 seconds`, `12 minutes`, `90 days` */
export function formatDuration(ms: number): string {
  const [unit, length] = TIME_UNITS.slice(2).find(([, length]) => ms >= length) ?? ["second", 1000];
  return countOf(Number((ms / length).toFixed(ms < 10 * length ? 1 : 0)), unit);
}

/** `2026-11-20 14:05 UTC` */
export const formatInstant = (time: number): string =>
  `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
