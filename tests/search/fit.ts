// Fits the ranking's weights: a softmax over each question's shortlist should favour its accepted rows.

import { asSeenBy } from "#catalog/access";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { shortlistOf } from "#catalog/search/ranking.ts";
import { findRows } from "#catalog/search/response.ts";
import { rowsOf } from "#catalog/search/rows.ts";
import { requestOf } from "#catalog/search/search.ts";
import { FITTED_WEIGHTS, SIGNAL_WEIGHTS, worthOf } from "#catalog/search/weights.ts";
import { familyOf, rankIn } from "./relevance.ts";

/** How hard the weights are pulled towards zero. */
const REGULARISATION = 0.02;
const STEPS = 20;

/** Each question with the rows that compete for it. */
export async function withShortlists(catalog, questions) {
  const all = [];
  for (const each of questions) {
    const request = await requestOf(asSeenBy(catalog, ADMINISTRATOR), { q: each.question });
    const rows = await findRows(request, undefined, (reader, retrieval, found) => {
      const shortlist = shortlistOf(reader, retrieval.plan, rowsOf(reader, retrieval, found).rows);
      return shortlist.map((it) => ({ ...it, name: reader.cardOf(it.row.id).summary.name }));
    });
    all.push({ ...each, rows });
  }
  return all;
}

export function rankedWith(weights, questions) {
  return questions.map((each) => {
    const rows = each.rows
      .map(({ name, tier, signals }) => ({ name, tier, worth: worthOf(signals, weights) }))
      .sort((a, b) => a.tier - b.tier || b.worth - a.worth);
    return {
      ...each,
      rank: rankIn(
        rows.map(({ name }) => name),
        each,
      ),
    };
  });
}

/** By Newton's method, from zero. The signals in `without` get no weight. */
export function fitWeights(questions, without = []) {
  const names = Object.keys(FITTED_WEIGHTS).filter((name) => !without.includes(name));
  const weights = {
    ...SIGNAL_WEIGHTS,
    ...Object.fromEntries([...names, ...without].map((name) => [name, 0])),
  };
  // What was asked for by name comes first whatever the weights, and so teaches nothing.
  const lessons = questions.flatMap(({ rows, accepted }) => {
    const lastTier = Math.max(...rows.map(({ tier }) => tier));
    const judged = rows.map((row) => ({ ...row, isRight: accepted.has(familyOf(row.name)) }));
    const isOpen = judged.find(({ isRight, tier }) => isRight && tier < lastTier) === undefined;
    return isOpen && judged.some(({ isRight }) => isRight)
      ? [judged.filter(({ tier }) => tier === lastTier)]
      : [];
  });
  for (let step = 0; step < STEPS; step++) {
    const slope = names.map((name) => REGULARISATION * weights[name]);
    const curvature = names.map((_, i) => names.map((_, j) => (i === j ? REGULARISATION : 0)));
    for (const rows of lessons) {
      const odds = rows.map(({ signals }) => Math.exp(worthOf(signals, weights)));
      const all = sum(odds);
      const right = sum(odds.filter((_, at) => rows[at].isRight));
      const means = names.map((name) => sum(rows.map(({ signals }, at) => (odds[at] / all) * signals[name])));
      for (const [at, { signals, isRight }] of rows.entries()) {
        const offsets = names.map((name, i) => signals[name] - means[i]);
        for (const [i, offset] of offsets.entries()) {
          if (isRight) slope[i] -= (odds[at] / right) * offset;
          for (let j = 0; j < names.length; j++) curvature[i][j] += (odds[at] / all) * offset * offsets[j];
        }
      }
    }
    const damping = Math.min(1, 0.25 * (step + 1));
    for (const [i, change] of solve(curvature, slope).entries()) weights[names[i]] -= damping * change;
  }
  return weights;
}

const sum = (values) => values.reduce((a, b) => a + b, 0);

/** Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting. */
function solve(matrix, values) {
  const rows = matrix.map((row, i) => [...row, values[i]]);
  for (const [i, pivot] of rows.entries()) {
    for (const row of rows.filter((other) => other !== pivot)) {
      const factor = row[i] / pivot[i];
      for (const j of row.keys()) row[j] -= factor * pivot[j];
    }
  }
  return rows.map((row, i) => row.at(-1) / row[i]);
}
