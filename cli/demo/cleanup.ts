import { ADMINISTRATOR } from "#catalog/access/caller.ts";
import type { Catalog } from "#catalog/catalog.ts";
import { placeHold } from "#catalog/cleanup/holds.ts";
import { decide, decisionInput } from "#catalog/cleanup/review/decide.ts";
import {
  createSession,
  finishSession,
  listSessions,
  readSession,
  sessionInput,
} from "#catalog/cleanup/review/sessions.ts";
import { standingOf } from "#catalog/cleanup/standing.ts";
import { matchAssets } from "#catalog/inventory/resolve.ts";
import { PEOPLE, PROJECTS, SHOWCASE } from "#crawler/demo/company.ts";
import { as, earlier } from "./past.ts";

const DECISIONS: [name: RegExp, decision: object][] = [
  [/do_not_delete/, { decision: "keep", reason: "The stock count at the year's end still refers to it." }],
  [/\.(tmp|temp|test)_/, { decision: "drop", reason: "A leftover from debugging." }],
  [/slow_requests/, { decision: "ask" }],
];

/** Gives the demo a legal hold, and a review whose drops have served their quarantine. */
export async function seedCleanup(catalog: Catalog): Promise<void> {
  const [snapshot] = matchAssets(catalog, ADMINISTRATOR, SHOWCASE.snapshot);
  if (
    !snapshot ||
    !standingOf(catalog, snapshot.id).candidate ||
    listSessions(catalog, ADMINISTRATOR).length > 0
  )
    return;
  await placeHold(earlier(catalog, 30), as(PEOPLE.finch), snapshot.name, {
    reason: "Kept for the auditors for seven years.",
  });

  const past = earlier(catalog, 16);
  const steward = as(PEOPLE.kestrel);
  const agenda = sessionInput.parse({ title: "Scratch dataset", dataset: `${PROJECTS.analytics}.scratch` });
  const { id: sessionId } = await createSession(past, steward, agenda);
  for (const { name, revision } of readSession(past, steward, sessionId).agenda) {
    const [, decision] = DECISIONS.find(([pattern]) => pattern.test(name)) ?? [];
    if (decision)
      await decide(
        past,
        steward,
        decisionInput.parse({ ...decision, sessionId, assets: [{ name, revision }] }),
      );
  }
  await finishSession(past, steward, sessionId);
}
