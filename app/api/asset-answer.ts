import { hash } from "node:crypto";
import { currentVerdictOf } from "#catalog/cleanup";
import { withOwnerNames } from "#catalog/model/asset.ts";
import { describeAssetInFull } from "#catalog/presenters";
import type { Call } from "./endpoint.ts";

function readAsset({ catalog, params }: Call<"{name}">) {
  const asset = withOwnerNames(describeAssetInFull(catalog, params.name));
  const isJudged = asset.kind !== "dashboard" && asset.kind !== "routine";
  return { ...asset, cleanup: isJudged ? currentVerdictOf(catalog, asset.id) : null };
}

/** An interface, so that generated clients know it by this name. */
export interface AssetInFull extends ReturnType<typeof readAsset> {}

/**
 * Describes the asset under an ETag of two parts. The digest keeps caches right, and only the revision counts
 * for `If-Match`, so that a crawl which updates a row count does not fail someone's edit.
 */
export function answerWithAsset(call: Call<"{name}">): AssetInFull {
  const asset = readAsset(call);
  call.response.set("ETag", `"${asset.revision}-${hash("sha1", JSON.stringify(asset), "base64url")}"`);
  return asset;
}

/** The revisions that an `If-Match` header accepts; undefined if it accepts any. */
export function revisionsIn(ifMatch: string | undefined): number[] | undefined {
  if (ifMatch === undefined || ifMatch.trim() === "*") return undefined;
  return [...ifMatch.matchAll(/(?:^|[",\s])(\d+)-[\w-]{27}/g)].map(([, revision]) => Number(revision));
}
