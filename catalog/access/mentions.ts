import type { Catalog } from "../catalog.ts";
import { assetsById } from "../inventory/assets.ts";
import type { Asset } from "../model/asset.ts";
import type { Caller } from "./caller.ts";
import { hiddenByName, hiddenDatasets, isShutOut } from "./visibility.ts";

const NAMES = /[\p{L}\p{N}_-]+(?:[.:][\p{L}\p{N}_-]+)*/gu;

/**
 * Tells whether SQL or a note names a dataset that the caller may not see, and so must be withheld whole. In doubt it
 * says yes: `hr.x` counts even where `hr` is only an alias.
 */
export function textGuard(catalog: Catalog, caller: Caller): (text: string) => boolean {
  if (!isShutOut(catalog, caller)) return () => false;
  const hidden = hiddenDatasets(catalog, caller);
  const guard =
    guards.get(hidden) ?? guardAgainst(assetsById(catalog, hidden), hiddenByName(catalog, caller));
  guards.set(hidden, guard);
  return guard;
}

// Readers with the same restrictions share one set, which is replaced when the restrictions change.
const guards = new WeakMap<ReadonlySet<number>, (text: string) => boolean>();

function guardAgainst(datasets: Map<number, Asset>, isHidden: ReturnType<typeof hiddenByName>) {
  const bareNames = new Set([...datasets.values()].map(({ dataset }) => dataset.toLowerCase()));

  function namesHidden(name: string): boolean {
    const [first = "", second] = name.split(/[.:]/, 2);
    if (second === undefined) return false;
    // Only projects have dashes, so before a dataset one is a minus sign or begins a comment.
    const bare = first.slice(first.lastIndexOf("-") + 1);
    const [, scopedProject, scopedDataset] = /^([^:]+:[^.:]+)[.:]([^.:]+)/.exec(name) ?? [];
    return (
      bareNames.has(bare) ||
      isHidden({ project: "", dataset: bare }) ||
      isHidden({ project: first.replace(/^-+/, ""), dataset: second }) ||
      (scopedProject !== undefined && isHidden({ project: scopedProject, dataset: scopedDataset ?? "" }))
    );
  }

  return (text: string) => {
    const plain = text
      .toLowerCase()
      .replace(/[`"]/g, "")
      .replace(/\s+/g, " ")
      .replace(/ ?\. ?/g, ".");
    const asWritten = text.toLowerCase().replaceAll("`", " ");
    return [...new Set(`${plain} ${asWritten}`.match(NAMES))].some(namesHidden);
  };
}
