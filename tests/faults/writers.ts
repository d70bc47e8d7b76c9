// People at work on a portal. Each change carries a word of its own, by which it is found again.
import assert from "node:assert/strict";
import { ADMIN_TOKEN, waitFor } from "#tests/support/helios.ts";
import { EDITED, IMPORTED, integrityOf, rowsIn, searchFor, UNUSED } from "./company.ts";

const editor = (name) => ({
  kind: "edits",
  assets: [name],
  logEntries: 3,
  send(portal, word) {
    const body = { description: word, tags: [word], columns: [{ path: "id", description: word }] };
    return portal.api(`assets/${name}?brief=true`, { method: "PATCH", body });
  },
});

const importer = {
  kind: "imports",
  assets: IMPORTED,
  logEntries: IMPORTED.length,
  async send(portal, word) {
    const response = await fetch(`${portal.url}api/v1/curation/import`, {
      method: "POST",
      headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
      body: ["name,description", ...IMPORTED.map((name) => `${name},${word}`)].join("\n"),
    });
    return { status: response.status, body: await response.json() };
  },
};

const reviewer = {
  kind: "decisions",
  assets: UNUSED,
  logEntries: UNUSED.length,
  async send(portal, reason) {
    const cases = await Promise.all(UNUSED.map((name) => portal.api(`assets/${name}/cleanup`)));
    const assets = cases.map(({ body }, at) => ({ name: UNUSED[at], revision: body.decision.revision }));
    const decision = cases[0].body.decision.state === "drop" ? "keep" : "drop";
    return portal.api("cleanup/decisions", { method: "POST", body: { decision, assets, reason } });
  },
};

const WRITERS = [...EDITED.slice(0, 3).map(editor), importer, reviewer];

const LOGGED = `
  select word, count(*) from (
    select trim(after, '[]"') as word from edits
    union all select note from cleanup_log where action in ('keep', 'drop'))
  group by word`;

/** What must hold between tables, each as a query that finds the rows where it does not. */
const HALF_APPLIED = {
  "a value differs from its last edit": `
    select * from edits where id in (select max(id) from edits group by asset_id, column_path, field)
    and not exists (select 1 from curated_values
      where curated_values.asset_id = edits.asset_id and edit_id = edits.id and value = after)`,
  "a case differs from its last decision": `
    select * from cleanup_log join cleanup_cases using (asset_id)
    where id in (select max(id) from cleanup_log where action in ('keep', 'drop') group by asset_id)
    and (state <> action or reason <> note)`,
  "a drop lacks its deprecation, or a keep has one": `
    select * from cleanup_cases where (state = 'drop') <> exists (select 1 from curated_values
      where asset_id = cleanup_cases.asset_id and field = 'deprecation' and value <> 'null')`,
  "the totals differ from the assets": `
    select 1 where (select sum(asset_count) from dataset_totals) <> (select count(*) from assets where kind <> 'dataset')`,
};

/** Remembers what was sent and how it was answered: with a status, or not at all. */
export class Ledger {
  changes = [];

  /** Keeps every writer busy until the returned function is called, or the portal is gone. */
  startWriting(portal) {
    let isStopped = false;
    const working = WRITERS.map(async (writer) => {
      while (!isStopped) {
        const change = { writer, word: `word${this.changes.length}x` };
        this.changes.push(change);
        // Only a failed connection has a cause. Any other error is kept for `check` to report.
        const answer = await writer
          .send(portal, change.word)
          .catch((error) => (error.cause ? undefined : { status: "wrongly", body: { detail: error.stack } }));
        if (!answer) return;
        Object.assign(change, { status: answer.status, detail: answer.body.detail });
      }
    });
    return () => {
      isStopped = true;
      return Promise.all(working);
    };
  }

  answered(status) {
    return this.changes.filter((change) => change.status === status);
  }

  /** Checks every change so far. One that got no answer may be stored, but only wholly. */
  async check(portal, data, { refusal = undefined } = {}) {
    assert.equal(integrityOf(data), "ok");
    for (const [fault, query] of Object.entries(HALF_APPLIED))
      assert.deepEqual(rowsIn(data, query), [], fault);

    const logged = new Map(rowsIn(data, LOGGED));
    for (const { writer, word, status, detail } of this.changes) {
      assert([200, undefined, refusal].includes(status), `${word} was answered ${status}: ${detail}`);
      const isStored = status ? status === 200 : logged.has(word);
      assert.equal(logged.get(word) ?? 0, isStored ? writer.logEntries : 0, `${word}, answered ${status}`);
    }

    for (const writer of WRITERS.filter((it) => it !== reviewer)) {
      const word = this.changes.findLast((it) => it.writer === writer && logged.has(it.word))?.word;
      if (!word) continue;
      assert.equal((await portal.api(`assets/${writer.assets[0]}`)).body.description, word);
      const isFound = async () => (await searchFor(portal, word)).total === writer.assets.length;
      await waitFor(isFound, `search to find ${word}`, 60_000);
    }
  }
}

/** Waits until so many more changes have had this answer. */
export function more(ledger, status, count = 15) {
  const wanted = ledger.answered(status).length + count;
  return waitFor(() => ledger.answered(status).length >= wanted, `${count} answers of ${status}`, 60_000);
}
