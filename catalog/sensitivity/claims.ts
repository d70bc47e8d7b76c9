// Claims about a column's value, such as its description or a policy tag, and how they pass along lineage. Pure.
import type { Flow } from "#catalog/model/derivation.ts";

export interface Claim {
  kind: "description" | "tag" | "policy";
  /** The text, the tag, or for a policy tag whether it is still `ENFORCED` here or has `LAPSED`. */
  value: string;
  /** The column where it was said, and how far upstream that is. */
  assetId: number;
  path: string;
  hops: number;
  /** For an edited description, the source's text that it replaces. */
  rewords?: string;
}

/** By `columnKey`. */
export type Claims = Map<string, Claim[]>;

export const ENFORCED = "enforced";
const LAPSED = "lapsed";

/** Columns in a cycle would pass a withdrawn claim around for ever. Counting hops makes it expire. */
const MAX_HOPS = 64;

/** Three descriptions always disagree, so a fourth would add nothing. */
const MAX_KEPT: Record<Claim["kind"], number> = { description: 3, tag: 20, policy: 2 };

export interface Inflow {
  flow: Flow;
  /** All that the upstream column passes on. Nothing, where its value is masked. */
  claims: Claim[];
}

interface TargetColumn {
  /** A view holds no copy: BigQuery checks its base table's policy tags whenever it is read. */
  isView: boolean;
  own: Claim[];
}

/** What a column inherits, nearest first. Its own description or policy tag overrides those from upstream. */
export function inherit(inflows: Inflow[], { isView, own }: TargetColumn): Claim[] {
  // `COALESCE` and `LOWER` reveal their input, so sensitivity passes. They change its meaning, so descriptions do not.
  const isCopy = inflows.every(({ flow }) => flow === "copied");
  const arriving = inflows
    .flatMap(({ claims }) => claims)
    .filter(({ kind, hops }) => hops < MAX_HOPS && (isCopy || kind !== "description"))
    .map((claim) => ({
      ...claim,
      value: claim.kind === "policy" && !isView ? LAPSED : claim.value,
      hops: claim.hops + 1,
    }))
    .sort(nearestFirst);

  const kept: Claim[] = [];
  for (const claim of arriving) {
    if (own.some((mine) => (claim.kind === "tag" ? isSame(mine, claim) : mine.kind === claim.kind))) continue;
    const ofKind = kept.filter(({ kind }) => kind === claim.kind);
    if (ofKind.length < MAX_KEPT[claim.kind] && !ofKind.some((other) => isSame(other, claim)))
      kept.push(claim);
  }
  return kept;
}

const compareText = (a: string, b: string) => Number(a > b) - Number(a < b);

/** A total order, so that the result does not depend on the order of the edges. */
function nearestFirst(a: Claim, b: Claim): number {
  return (
    a.hops - b.hops ||
    a.assetId - b.assetId ||
    compareText(a.path, b.path) ||
    compareText(a.kind, b.kind) ||
    compareText(a.value, b.value)
  );
}

/** Case, spacing and a closing full stop are no disagreement. */
const gist = (text: string) => text.toLowerCase().replace(/\s+/g, " ").trim().replace(/\.$/, "");

function isSame(a: Claim, b: Claim): boolean {
  return a.kind === b.kind && (a.value === b.value || gist(a.value) === gist(b.value));
}

export const descriptionsIn = (claims: Claim[]) => claims.filter(({ kind }) => kind === "description");

/** The descriptions that conflict. If two sources agreed and someone reworded one, that is not a conflict. */
export function conflictingDescriptions(claims: Claim[]): Claim[] {
  const all = descriptionsIn(claims);
  const rewordings = all.filter((claim) =>
    all.some((other) => other !== claim && gist(other.value) === gist(claim.rewords ?? "")),
  );
  return all.length === 2 && rewordings.length === 1 ? rewordings : all;
}

/** The protected column whose values can be read here without its policy tag. */
export const exposureIn = (claims: Claim[]) =>
  claims.find(({ kind, value }) => kind === "policy" && value === LAPSED);
