const TRAILING_DATE = /(?<!\d)((?:1[7-9]|20)\d\d)(?:(\d\d)(\d\d)?)?$/;

interface Shard {
  /** `events_` for `events_20260131`. */
  prefix: string;
  suffix: string;
}

/** Splits off a valid trailing `YYYY`, `YYYYMM` or `YYYYMMDD`. */
export function parseShard(table: string): Shard | undefined {
  const match = TRAILING_DATE.exec(table);
  if (!match) return undefined;
  const [suffix, year, month = "01", day = "01"] = match;
  const date = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day)));
  const isValid = date.getUTCMonth() === Number(month) - 1 && date.getUTCDate() === Number(day);
  return isValid ? { prefix: table.slice(0, match.index), suffix } : undefined;
}

/** The name of the family that this table would belong to, such as `events_*`. */
export function familyNameOf(table: string): string | undefined {
  const shard = parseShard(table);
  return shard && `${shard.prefix}*`;
}
