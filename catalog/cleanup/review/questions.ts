import { z } from "zod";
import { resolveAsset, shownText, type VisibleCatalog } from "#catalog/access";
import { readProfile, readProfiles } from "#catalog/inventory";
import { assetIdsOf } from "#catalog/model/asset.ts";
import { hasRole, requireRole } from "#catalog/model/caller.ts";
import { assetPath } from "#catalog/model/paths.ts";
import { notify } from "#catalog/notifications";
import { commitEdits, wholeOf } from "#catalog/store";
import { mayNameReaders } from "#catalog/usage";
import { HeliosError } from "#catalog/util/errors.ts";
import { type Case, caseOf, casesIn, isAnnouncedDrop } from "../cases.ts";
import { storedVerdict } from "../current-verdict.ts";
import { decisionInput, recordDecision } from "./decide.ts";
import { cancelledByKeeping, isAskedOf, mayAnswer } from "./options.ts";

/** Of these cases, the caller's own first and, for stewards, everyone else's after them. */
function concerning(catalog: VisibleCatalog, cases: Case[]) {
  const { caller } = catalog;
  requireRole(caller, "viewer", "see your questions");
  return readProfiles(catalog, assetIdsOf(cases))
    .map((asset) => {
      const current = caseOf(catalog, asset.id);
      const { name, kind, dataset, shortName, description, sizeBytes } = asset;
      const isMine = isAskedOf(caller, asset, current);
      // Where there is no owner, those who were asked are its past readers and writers.
      const asked = current.asked.filter(
        (it) => it.type === "team" || it.name === caller.id || mayNameReaders(catalog, asset),
      );
      return {
        asset: { name, kind, dataset, shortName, description, sizeBytes },
        current: { ...current, asked },
        isMine,
      };
    })
    .filter(({ isMine }) => isMine || hasRole(caller, "steward"))
    .sort((a, b) => Number(b.isMine) - Number(a.isMine));
}

/** Open questions. A question never lapses. */
export function listQuestions(catalog: VisibleCatalog) {
  const sent = casesIn(catalog, "ask").filter(({ announcedAt }) => announcedAt !== null);
  return concerning(catalog, sent).map(({ current, ...question }) => ({
    ...question,
    revision: current.revision,
    reason: shownText(catalog, current.reason),
    askedBy: current.decidedBy,
    askedAt: current.announcedAt,
    asked: current.asked.map(({ name }) => name),
    monthlyCost: storedVerdict(catalog, current.assetId)?.cost ?? 0,
    keepCallsOff: cancelledByKeeping(catalog, [current.assetId]),
  }));
}

/** The answers "It can go" that can still be taken back. */
export function listAnswered(catalog: VisibleCatalog) {
  const answered = casesIn(catalog, "drop").filter((drop) => isAnnouncedDrop(drop) && drop.asked.length > 0);
  return concerning(catalog, answered).map(({ current, ...answer }) => ({
    ...answer,
    revision: current.revision,
    answeredBy: current.decidedBy,
    answeredAt: current.decidedAt,
    until: current.until,
    keepCallsOff: cancelledByKeeping(catalog, [current.assetId]),
  }));
}

export const answerInput = z.strictObject({
  answer: z.enum(["keep", "drop"]),
  revision: z.int(),
  reason: decisionInput.shape.reason,
  until: decisionInput.shape.until,
  callsOff: decisionInput.shape.callsOff,
});

/**
 * An answer is the decision, made in the answerer's name. A drop still goes through its quarantine,
 * and "keep" is an answer to any announced drop until the table is removed.
 */
export function answerQuestion(
  visible: VisibleCatalog,
  name: string,
  { answer, revision, ...rest }: z.output<typeof answerInput>,
) {
  const catalog = wholeOf(visible);
  const { caller } = visible;
  requireRole(caller, "viewer", "answer");
  return commitEdits(catalog, () => {
    const asset = readProfile(catalog, resolveAsset(visible, name).id);
    const current = caseOf(catalog, asset.id);
    if (!mayAnswer(caller, asset, current)) {
      throw new HeliosError(
        "forbidden",
        `Only the owners of ${asset.name}, and those who were asked, can answer.`,
      );
    }
    if (current.state !== "ask" && !(answer === "keep" && isAnnouncedDrop(current)))
      throw new HeliosError("stale", `There is no open question about ${asset.name}.`);
    const { batch } = recordDecision(visible, {
      ...rest,
      decision: answer,
      assets: [{ name: asset.name, revision }],
      acknowledged: [],
    });
    // Whoever decided a drop has just been told that it is called off.
    if (current.state !== "ask") return { batch };
    notify(catalog, {
      key: `cleanup-answer:${batch}`,
      title: `${caller.name} answered "${answer}" for ${asset.name}`,
      note: rest.reason,
      link: assetPath(asset.name, "cleanup"),
      assetIds: [asset.id],
      to: [{ name: current.decidedBy, type: "person" }],
      except: caller.id,
      personal: true,
    });
    return { batch };
  });
}
