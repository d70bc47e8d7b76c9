import { z } from "zod";
import { type Caller, hasRole, requireRole } from "../../access/caller.ts";
import { hiddenDatasets } from "../../access/visibility.ts";
import type { Catalog } from "../../catalog.ts";
import { commitEdits } from "../../curation/follow-up.ts";
import { isOwner } from "../../curation/permissions.ts";
import { readProfile, readProfiles } from "../../inventory/profiles.ts";
import { resolveAsset } from "../../inventory/resolve.ts";
import type { AssetProfile } from "../../model/asset.ts";
import { assetPath } from "../../model/asset-path.ts";
import { HeliosError } from "../../model/errors.ts";
import { notify } from "../../notifications/notify.ts";
import { type Case, caseOf, casesIn } from "../cases.ts";
import { storedVerdict } from "../standing.ts";
import { decisionInput, recordDecision } from "./decide.ts";

function isForCaller(caller: Caller, asset: AssetProfile, { asked }: Case): boolean {
  return isOwner(caller, { owners: [...asset.owners, ...asked.map((it) => ({ ...it, title: it.name }))] });
}

/** Open questions: the caller's own first and, for stewards, everyone else's after them. A question never lapses. */
export function listQuestions(catalog: Catalog, caller: Caller) {
  requireRole(caller, "viewer", "see your questions");
  const hidden = hiddenDatasets(catalog, caller);
  const sent = casesIn(catalog, "ask").filter(({ announcedAt }) => announcedAt !== null);
  return readProfiles(
    catalog,
    sent.map(({ assetId }) => assetId),
    caller,
  )
    .filter(({ datasetId }) => !hidden.has(datasetId))
    .map((asset) => {
      const current = caseOf(catalog, asset.id);
      const { revision, reason, decidedBy: askedBy, announcedAt: askedAt, asked } = current;
      const { name, kind, dataset, shortName, description, sizeBytes } = asset;
      return {
        asset: { name, kind, dataset, shortName, description, sizeBytes },
        revision,
        reason,
        askedBy,
        askedAt,
        asked: asked.map((recipient) => recipient.name),
        monthlyCost: storedVerdict(catalog, asset.id)?.cost ?? 0,
        isMine: isForCaller(caller, asset, current),
      };
    })
    .filter(({ isMine }) => isMine || hasRole(caller, "steward"))
    .sort((a, b) => Number(b.isMine) - Number(a.isMine));
}

export const answerInput = z.strictObject({
  answer: z.enum(["keep", "drop"]),
  revision: z.int(),
  reason: decisionInput.shape.reason,
  until: decisionInput.shape.until,
});

/** An answer is the decision, made in the answerer's name. A drop still goes through its quarantine. */
export function answerQuestion(
  catalog: Catalog,
  caller: Caller,
  name: string,
  { answer, revision, ...rest }: z.output<typeof answerInput>,
) {
  requireRole(caller, "viewer", "answer");
  return commitEdits(catalog, () => {
    const asset = readProfile(catalog, resolveAsset(catalog, caller, name).id);
    const current = caseOf(catalog, asset.id);
    if (!hasRole(caller, "steward") && !isForCaller(caller, asset, current)) {
      throw new HeliosError(
        "forbidden",
        `Only the owners of ${asset.name}, and those who were asked, can answer.`,
      );
    }
    if (current.state !== "ask")
      throw new HeliosError("stale", `There is no open question about ${asset.name}.`);
    const { batch } = recordDecision(catalog, caller, {
      ...rest,
      decision: answer,
      assets: [{ name: asset.name, revision }],
      acknowledged: [],
    });
    notify(catalog, {
      key: `cleanup-answer:${batch}`,
      title: `${caller.name} answered "${answer}" for ${asset.name}`,
      text: rest.reason,
      link: assetPath(asset.name, "cleanup"),
      assetIds: [asset.id],
      to: [{ name: current.decidedBy, type: "person" }],
      except: caller.id,
      personal: true,
    });
  });
}
