import { LRUCache } from "lru-cache";
import type { Caller } from "#catalog/model/caller.ts";
import { type Clause, FACET_FIELDS, type FacetField } from "#catalog/model/search-syntax.ts";
import type { FacetGroups, KnownValue } from "../embedded/groups.ts";

export interface FacetCount {
  value: string;
  label: string;
  /** The results that choosing this value, and no other of its field, gives. */
  count: number;
  /** The typed filters that choose it. */
  chosenBy: string[];
}

export type Facets = Record<FacetField, FacetCount[]>;

export const noFacets = (): Facets => ({
  domain: [],
  kind: [],
  layer: [],
  is: [],
  project: [],
  dataset: [],
  owner: [],
  tag: [],
});

const VALUES_SHOWN = 30;
const BARRED = 1 << FACET_FIELDS.length;

const bitOf = (field: FacetField) => 1 << FACET_FIELDS.indexOf(field);

/** A query's facet filters, and the caller's view, applied to the groups. Both engines filter and count by it. */
export class FacetFilter {
  /** By group, a bit for each field whose filter it fails. A group with none holds results. */
  readonly misses: Uint16Array;
  private readonly chosenBy = new Map<number, string[]>();

  constructor(
    private readonly groups: FacetGroups,
    clauses: Clause[],
    caller: Caller,
    hidden: ReadonlySet<number>,
  ) {
    const effects = new Uint16Array(groups.values.length);
    let filtered = 0;
    for (const clause of clauses) {
      const { field, negated, source } = clause;
      if (!field || field === "column" || field === "label") continue;
      if (!negated) filtered |= bitOf(field);
      const accepts = matcherOf(clause, caller);
      for (const at of groups.valuesIn(field)) {
        if (!accepts(groups.values[at] as KnownValue)) continue;
        effects[at] = (effects[at] as number) | (negated ? BARRED : bitOf(field));
        if (!negated) this.chosenBy.set(at, [...(this.chosenBy.get(at) ?? []), source]);
      }
    }
    // Datasets take no ranks from tables unless a kind is asked for.
    if (!(filtered & bitOf("kind"))) {
      filtered |= bitOf("kind");
      for (const at of groups.valuesIn("kind")) {
        if (groups.values[at]?.value !== "dataset") effects[at] = (effects[at] as number) | bitOf("kind");
      }
    }

    this.misses = new Uint16Array(groups.count).fill(BARRED);
    const { members, starts } = groups;
    for (let group = 1; group < groups.count; group++) {
      let met = 0;
      for (let at = starts[group] as number; at < (starts[group + 1] as number); at++)
        met |= effects[members[at] as number] as number;
      const isBarred = met & BARRED || hidden.has(groups.datasetIds[group] as number);
      if (!isBarred) this.misses[group] = filtered & ~met;
    }
  }

  /** Whether only a choice of facets keeps a group out of the results, if anything does. */
  isVisible(group: number): boolean {
    return this.misses[group] !== BARRED;
  }

  /**
   * From the number of matching assets in each group, and the groups of each row that has several assets. A field's own
   * filter does not narrow its counts.
   */
  count(byGroup: Int32Array, folded: number[][]): { total: number; facets: Facets } {
    const { values, members, starts } = this.groups;
    const counts = new Int32Array(values.length);
    const lastCounted = new Int32Array(values.length);
    let [total, turn] = [0, 0];
    // Within one turn, a value is counted once.
    const add = (group: number, count: number) => {
      const missed = this.misses[group];
      for (let at = starts[group] as number; at < (starts[group + 1] as number); at++) {
        const value = members[at] as number;
        if (missed !== 0 && missed !== bitOf((values[value] as KnownValue).field)) continue;
        if (lastCounted[value] !== turn) counts[value] = (counts[value] as number) + count;
        lastCounted[value] = turn;
      }
    };
    for (let group = 0; group < byGroup.length; group++) {
      const count = byGroup[group] as number;
      if (count === 0 || this.misses[group] === BARRED) continue;
      if (this.misses[group] === 0) total += count;
      turn++;
      add(group, count);
    }
    for (const groups of folded) {
      if (groups.some((group) => this.misses[group] === 0)) total++;
      turn++;
      for (const group of groups) add(group, 1);
    }

    const facets = noFacets();
    for (const field of FACET_FIELDS) {
      const commonest = commonestOf(this.groups.valuesIn(field), counts);
      const chosen = [...this.chosenBy.keys()].filter(
        (at) => counts[at] && values[at]?.field === field && !commonest.includes(at),
      );
      facets[field] = [...commonest, ...chosen.slice(0, VALUES_SHOWN)].map((at) => {
        const { value, label } = values[at] as KnownValue;
        return { value, label, count: counts[at] as number, chosenBy: this.chosenBy.get(at) ?? [] };
      });
    }
    return { total, facets };
  }
}

const FILTERS_KEPT = 10;

const recent = new WeakMap<FacetGroups, WeakMap<ReadonlySet<number>, LRUCache<string, FacetFilter>>>();

/** Most queries have one of a few facet filters, or none, so callers with the same view share the latest. */
export function facetFilterFor(
  groups: FacetGroups,
  clauses: Clause[],
  caller: Caller,
  hidden: ReadonlySet<number>,
): FacetFilter {
  const byView = recent.get(groups) ?? new WeakMap();
  const filters: LRUCache<string, FacetFilter> = byView.get(hidden) ?? new LRUCache({ max: FILTERS_KEPT });
  recent.set(groups, byView.set(hidden, filters));

  const chosen = clauses.filter(({ field }) => field);
  const key = JSON.stringify([chosen, chosen.some(isMe) && namesOf(caller)]);
  const known = filters.get(key);
  const filter =
    known?.misses.length === groups.count ? known : new FacetFilter(groups, chosen, caller, hidden);
  filters.set(key, filter);
  return filter;
}

/** The positions with the highest counts, without sorting the thousands that a field may have. */
function commonestOf(positions: readonly number[], counts: Int32Array): number[] {
  const best: number[] = [];
  let floor = 0;
  for (const at of positions) {
    const count = counts[at] as number;
    if (count <= floor) continue;
    best.splice(best.findLastIndex((other) => (counts[other] as number) >= count) + 1, 0, at);
    if (best.length > VALUES_SHOWN) floor = counts[best.pop() as number] as number;
  }
  return best;
}

const isMe = ({ field, value }: Clause) => field === "owner" && value.toLowerCase() === "me";

const namesOf = ({ id, teams }: Caller) => [id, ...teams].map((name) => name.toLowerCase());

/** A value answers to its full form, its label, or an address without its domain, in any case. */
function matcherOf(clause: Clause, caller: Caller): (known: KnownValue) => boolean {
  const { field, value, quoted } = clause;
  const typed = value.toLowerCase();
  const wanted = isMe(clause) ? namesOf(caller) : [typed];
  const prefix = !quoted && typed.endsWith("*") ? typed.slice(0, -1) : undefined;
  const fits = (form: string) => (prefix === undefined ? wanted.includes(form) : form.startsWith(prefix));
  return (known) => {
    const full = known.value.toLowerCase();
    return (
      fits(full) || fits(known.label.toLowerCase()) || (field === "owner" && fits(full.replace(/@.*/, "")))
    );
  };
}
