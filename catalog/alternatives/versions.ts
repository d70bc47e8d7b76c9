// `orders_v2`, `photos_v_0_3`, `events_v2_*`, `storiesV2`, `genes_r3_v2`. A bare number is no version: it is as often
// a region, a month or a window. Nor is the `v6` of `ip_v6`.
const NUMBERED =
  /(?:(?<=[a-z\d])(?<!(?:^|_)ip)[_-](?:(?:v|ver|version|rev|rel|release)_?|r)\d{1,4}(?:[_.]\d{1,2}(?![a-z\d]))*)+(?![a-z\d])/i;
const CAMEL_CASE = /(?<=[a-z])(?<!(?:^|_)[iI]p|Ip)V\d{1,4}$/;
const RETIRED = /(?<=.)_old$/i;

export interface Version {
  /** The name without its version. */
  stem: string;
  numbers: number[];
}

export function parseVersion(name: string): Version | undefined {
  if (RETIRED.test(name)) {
    const stem = name.replace(RETIRED, "");
    return { stem: parseVersion(stem)?.stem ?? stem, numbers: [-1] };
  }
  const match = NUMBERED.exec(name) ?? CAMEL_CASE.exec(name);
  if (!match) return undefined;
  const stem = name.slice(0, match.index) + name.slice(match.index + match[0].length);
  return { stem, numbers: (match[0].match(/\d+/g) ?? []).map(Number) };
}
