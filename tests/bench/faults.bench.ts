// Any lost or half applied change ends this with an error. SEED and ROUNDS choose another run.
import { killRepeatedly } from "#tests/faults/kills.ts";

const [seed, rounds] = [Number(process.env.SEED ?? 1), Number(process.env.ROUNDS ?? 200)];
const onRound = (round) => round % 20 === 0 && console.error(`${round} of ${rounds}`);
const { ledger, crawlsCutShort } = await killRepeatedly({ rounds, seed, onRound });

console.log(
  `${rounds} kills with seed ${seed}, of which ${crawlsCutShort} cut a crawl short. Nothing was lost.`,
);
console.table(
  ["edits", "imports", "decisions"].map((kind) => {
    const count = (status) => ledger.answered(status).filter(({ writer }) => writer.kind === kind).length;
    return { kind, acknowledged: count(200), unanswered: count(undefined) };
  }),
);
