// Shared with the browser.
import type { Asset } from "../model/asset.ts";
import { isUpstream } from "../model/names.ts";

export const canBeOnboarded = ({ namespace, kind }: Pick<Asset, "namespace" | "kind">): boolean =>
  isUpstream(namespace) && kind !== "dataset";
