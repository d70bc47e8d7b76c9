import { asSeenBy, matchAssets } from "#catalog/access";
import {
  createSession,
  currentVerdictOf,
  decide,
  decisionInput,
  finishSession,
  listSessions,
  placeHold,
  readSession,
  sessionInput,
} from "#catalog/cleanup";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import type { Catalog } from "#catalog/store";
import { PEOPLE, PROJECTS, SHOWCASE } from "../warehouse/company.ts";
import { as, earlier } from "./past.ts";

const DECISIONS: [name: RegExp, decision: object][] = [
  [/do_not_delete/, { decision: "keep", reason: "The stock count at the year's end still refers to it." }],
  [/\.(tmp|temp|test)_/, { decision: "drop", reason: "A leftover from debugging." }],
  [/slow_requests/, { decision: "ask" }],
];

/** Gives the demo a legal hold, and a review whose drops have served their quarantine. */
export async function seedCleanup(catalog: Catalog): Promise<void> {
  const [snapshot] = matchAssets(asSeenBy(catalog, ADMINISTRATOR), SHOWCASE.snapshot);
  if (
    !snapshot ||
    !currentVerdictOf(catalog, snapshot.id).candidate ||
    listSessions(asSeenBy(catalog, ADMINISTRATOR)).items.length > 0
  )
    return;
  await placeHold(asSeenBy(earlier(catalog, 30), as(PEOPLE.finch)), snapshot.name, {
    reason: "Kept for the auditors for seven years.",
  });

  const past = earlier(catalog, 16);
  const steward = as(PEOPLE.kestrel);
  const agenda = sessionInput.parse({ title: "Scratch dataset", dataset: `${PROJECTS.analytics}.scratch` });
  const { id: sessionId } = await createSession(asSeenBy(past, steward), agenda);
  for (const { name, revision } of readSession(asSeenBy(past, steward), sessionId).agenda) {
    const [, decision] = DECISIONS.find(([pattern]) => pattern.test(name)) ?? [];
    if (decision)
      await decide(
        asSeenBy(past, steward),
        decisionInput.parse({ ...decision, sessionId, assets: [{ name, revision }] }),
      );
  }
  await finishSession(asSeenBy(past, steward), sessionId);
}
