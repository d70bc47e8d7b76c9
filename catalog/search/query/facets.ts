import type { Caller } from "../../access/caller.ts";
import type { FacetGroups, KnownValue } from "../embedded/groups.ts";
import { type Clause, FACET_FIELDS, type FacetField } from "./syntax.ts";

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
  readonly misses: Uint8Array;
  private readonly chosenBy = new Map<number, string[]>();

  constructor(
    private readonly groups: FacetGroups,
    clauses: Clause[],
    caller: Caller,
    hidden: ReadonlySet<number>,
  ) {
    const effects = new Uint8Array(groups.values.length);
    let filtered = 0;
    for (const clause of clauses) {
      const { field, negated, source } = clause;
      if (!field || field === "column") continue;
      if (!negated) filtered |= bitOf(field);
      const accepts = matcherOf(clause, caller);
      groups.values.forEach((known, at) => {
        if (known.field !== field || !accepts(known)) return;
        effects[at] = (effects[at] as number) | (negated ? BARRED : bitOf(field));
        if (!negated) this.chosenBy.set(at, [...(this.chosenBy.get(at) ?? []), source]);
      });
    }
    // Datasets take no ranks from tables unless a kind is asked for.
    if (!(filtered & bitOf("kind"))) {
      filtered |= bitOf("kind");
      groups.values.forEach(({ field, value }, at) => {
        if (field === "kind" && value !== "dataset") effects[at] = (effects[at] as number) | bitOf("kind");
      });
    }

    this.misses = new Uint8Array(groups.count).fill(BARRED);
    for (let group = 1; group < groups.count; group++) {
      let met = 0;
      for (const value of groups.valuesOf[group] as number[]) met |= effects[value] as number;
      const isBarred = met & BARRED || hidden.has(groups.datasetIds[group] as number);
      if (!isBarred) this.misses[group] = filtered & ~met;
    }
  }

  /** From the number of matching assets in each group. A field's own filter does not narrow its counts. */
  count(byGroup: Int32Array): { total: number; facets: Facets } {
    const { values, valuesOf } = this.groups;
    const bits = values.map(({ field }) => bitOf(field));
    const counts = new Int32Array(values.length);
    let total = 0;
    this.misses.forEach((missed, group) => {
      const count = byGroup[group];
      if (!count || missed === BARRED) return;
      if (missed === 0) total += count;
      for (const value of valuesOf[group] as number[]) {
        if (missed === 0 || missed === bits[value]) counts[value] = (counts[value] as number) + count;
      }
    });

    const facets = noFacets();
    const countAt = (at: number) => counts[at] as number;
    const found = [...values.keys()].filter(countAt).sort((a, b) => countAt(b) - countAt(a));
    for (const at of found) {
      const { field, value, label } = values[at] as KnownValue;
      const chosenBy = this.chosenBy.get(at) ?? [];
      const room = chosenBy.length > 0 ? 2 * VALUES_SHOWN : VALUES_SHOWN;
      if (facets[field].length < room) facets[field].push({ value, label, count: countAt(at), chosenBy });
    }
    return { total, facets };
  }
}

/** A value answers to its full form, its label, or an address without its domain, in any case. */
function matcherOf({ field, value, quoted }: Clause, caller: Caller): (known: KnownValue) => boolean {
  const typed = value.toLowerCase();
  const isMe = field === "owner" && typed === "me";
  const wanted = isMe ? [caller.id, ...caller.teams].map((name) => name.toLowerCase()) : [typed];
  const prefix = !quoted && typed.endsWith("*") ? typed.slice(0, -1) : undefined;
  const fits = (form: string) => (prefix === undefined ? wanted.includes(form) : form.startsWith(prefix));
  return (known) => {
    const full = known.value.toLowerCase();
    return (
      fits(full) || fits(known.label.toLowerCase()) || (field === "owner" && fits(full.replace(/@.*/, "")))
    );
  };
}
