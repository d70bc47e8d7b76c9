import { groupBy } from "#catalog/util/group-by.ts";

export type GroupKind = "chain" | "backups" | "leftovers";

interface Group {
  kind: GroupKind;
  /** One of the chain's assets, or the dataset that holds the backups or leftovers. */
  id: number;
}

const BACKUP = /(^|_)(backup|bkp|bak|old|copy|archived?)(_|\d|$)|_(19|20)\d\d_?[01]\d_?[0-3]\d$/i;
const LEFTOVER = /^(test|tmp|temp)(_|\d|$)|_(test|tmp|temp)\d*$/i;

/**
 * Groups candidates that are best decided together. Chains take precedence, since their members depend on each other.
 */
export function groupCandidates(
  candidates: Map<number, { shortName: string; datasetId: number }>,
  linksOf: (id: number) => { parent: number }[],
): Map<number, Group> {
  const neighbours = groupBy(
    [...candidates.keys()].flatMap((id) =>
      linksOf(id).flatMap(
        ({ parent }) =>
          [
            [parent, id],
            [id, parent],
          ] as const,
      ),
    ),
  );

  const groups = new Map<number, Group>();
  for (const [id, { shortName, datasetId }] of candidates) {
    if (groups.has(id)) continue;
    if (neighbours.has(id)) {
      const chain = new Set([id]);
      for (const member of chain) {
        groups.set(member, { kind: "chain", id });
        for (const next of neighbours.get(member) ?? []) chain.add(next);
      }
    } else if (LEFTOVER.test(shortName)) groups.set(id, { kind: "leftovers", id: datasetId });
    else if (BACKUP.test(shortName)) groups.set(id, { kind: "backups", id: datasetId });
  }
  return groups;
}
