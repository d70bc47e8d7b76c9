// What the ranking weighs in each row of a shortlist.

import { memoize } from "#catalog/util/memoize.ts";
import type { IndexReader } from "./embedded/reader.ts";
import { type QueryPlan, unitOf } from "./query/plan.ts";
import type { Row } from "./rows.ts";
import type { Traits } from "./standing.ts";
import { PLACE } from "./terms.ts";
import { analyse, isNumber, wholeNameTerm } from "./text/words.ts";
import type { Signals } from "./weights.ts";

const ALTERNATIVES_WEIGHED = 3;

/** A row has the most of each signal that any of its members has, but the status of the one that it shows. */
export function signalsOf(reader: IndexReader, plan: QueryPlan, rows: Row[]): Signals[] {
  const members = rows.map(({ id, bestId, alternatives }) => [
    ...new Set([id, bestId, ...alternatives.slice(0, ALTERNATIVES_WEIGHED)]),
  ]);
  const text = textSignals(reader, plan, members);
  const meanings = meaningsOf(plan, members);
  const nameSignals = nameSignalsFor(plan);
  reader.loadTraits(members.flat());
  return members.map((ids, at) => {
    const traits = ids.map((id) => reader.traitsOf(id));
    const own = traits[0] as Traits;
    const names = traits.map(({ name }) => nameSignals(name));
    const builtOn = Math.log1p(Math.max(...ids.map((id) => reader.childCountOf[id] as number)));
    const columnReaders = traits.flatMap((it) =>
      plan.wholeColumns.map((term) => it.columnReaders[term] ?? 0),
    );
    const hasColumn = text.hasColumn[at] as number;
    return {
      words: text.words[at] as number,
      inName: text.inName[at] as number,
      inDataset: text.inDataset[at] as number,
      pairs: text.pairs[at] as number,
      nameCovered: Math.max(...names.map(({ covered }) => covered)),
      nameBegun: Math.max(...names.map(({ begun }) => begun)),
      nameLength: nameSignals(own.name).length,
      // Of one word this says no more than `words` does.
      wholeColumn: plan.words.length > 1 ? hasColumn : 0,
      columnBuiltOn: hasColumn * builtOn,
      meaning: meanings[at] as number,
      ...own.standing,
      readers: Math.max(...traits.map(({ standing }) => standing.readers)),
      columnReaders: Math.log1p(Math.max(0, ...columnReaders)),
      builtOn,
    };
  });
}

/** By row. Each word counts by its best reading, and by its share of the query's weight. */
function textSignals(reader: IndexReader, plan: QueryPlan, members: number[][]) {
  const byRow = () => new Float32Array(members.length);
  const [words, inName, inDataset, pairs, hasColumn] = [byRow(), byRow(), byRow(), byRow(), byRow()];
  const [strengths, named] = [byRow(), byRow()];
  const raise = (values: Float32Array, at: number, value: number) => {
    if (value > (values[at] as number)) values[at] = value;
  };
  const add = (sums: Float32Array, values: ArrayLike<number>, share: number) => {
    for (let at = 0; at < sums.length; at++) sums[at] = (sums[at] as number) + share * (values[at] as number);
  };
  const visitHolders = reader.visitorOf(members);
  const datasets = members.map(([id = 0]) => reader.datasetOf(id));
  const firstOfDataset = datasets.map((dataset) => datasets.indexOf(dataset));
  const unit = unitOf(plan);

  for (const { readings, rarity, emphasis } of [...plan.words, ...plan.unmatched]) {
    for (const values of [strengths, named]) values.fill(0);
    for (const { term, weight, reach, how } of readings) {
      const worth = weight * Math.min(1, reader.postings(term).rarity / rarity);
      visitHolders(term, (at, { strength, place }) => {
        if (place < reach && how !== "meaning") return;
        raise(strengths, at, worth * strength);
        if (place >= PLACE.dataset) raise(named, at, worth);
      });
    }
    const share = (rarity * emphasis) / unit;
    add(words, strengths, share);
    add(inName, named, share);
    // A question's words may be spread over the tables that it joins.
    for (const [at, first] of firstOfDataset.entries()) raise(strengths, first, strengths[at] as number);
    add(
      inDataset,
      firstOfDataset.map((first) => strengths[first] as number),
      share,
    );
  }
  for (const term of plan.pairs) {
    strengths.fill(0);
    visitHolders(term, (at, { strength }) => raise(strengths, at, strength));
    add(pairs, strengths, reader.postings(term).rarity / unit);
  }
  for (const term of plan.wholeColumns) visitHolders(term, (at) => raise(hasColumn, at, 1));
  return { words, inName, inDataset, pairs, hasColumn };
}

/** A row that has no vector yet counts as average. */
function meaningsOf(plan: QueryPlan, members: number[][]): number[] {
  const byRow = members.map((ids) => Math.max(...ids.flatMap((id) => plan.likenessOf(id) ?? [])));
  const known = byRow.filter(Number.isFinite);
  const average = known.reduce((sum, value) => sum + value / known.length, 0);
  return byRow.map((value) => (Number.isFinite(value) ? value : average));
}

function nameSignalsFor({ words, pairs, wholeName }: QueryPlan) {
  const asked = new Map<string, number>();
  for (const { term, weight } of words.flatMap(({ readings }) => readings))
    asked.set(term, Math.max(weight, asked.get(term) ?? 0));
  return memoize((name) => {
    const { words, terms } = analyse(name);
    // A version or a year says nothing of the subject, unless it was asked for.
    const telling = terms.filter((term) => asked.has(term) || !(isNumber(term) || term === "v"));
    return {
      covered: telling.reduce((sum, term) => sum + (asked.get(term) ?? 0) / telling.length, 0),
      begun: Number(pairs.length > 0 && wholeNameTerm(words).startsWith(wholeName)),
      length: Math.log1p(telling.length),
    };
  });
}
