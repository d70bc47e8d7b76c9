type Rank = readonly (number | string)[];

/** Whether `a` is greater at the first place where the two differ. Merging by rank ignores the order of arrival. */
export function outranks(a: Rank, b: Rank): boolean {
  const place = a.findIndex((value, index) => value !== b[index]);
  return place >= 0 && (a[place] ?? 0) > (b[place] ?? 0);
}
