import type { Asset } from "../asset.ts";
import { isUpstream } from "../systems.ts";

export const canBeOnboarded = ({ namespace, kind }: Pick<Asset, "namespace" | "kind">): boolean =>
  isUpstream(namespace) && kind !== "dataset";
