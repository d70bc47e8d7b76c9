import type { Catalog } from "../catalog.ts";
import { assetsById } from "../inventory/assets.ts";
import type { Caller } from "./caller.ts";
import { hiddenByName, hiddenDatasets, isShutOut } from "./visibility.ts";

const NAMES = /[\p{L}\p{N}_-]+(?:[.:][\p{L}\p{N}_-]+)*/gu;

/**
 * Tells whether SQL or a note names a dataset that the caller may not see, and so must be withheld whole. In doubt it
 * says yes: `hr.x` counts even where `hr` is only an alias.
 */
export function textGuard(catalog: Catalog, caller: Caller): (text: string) => boolean {
  if (!isShutOut(catalog, caller)) return () => false;
  const isHidden = hiddenByName(catalog, caller);
  const hidden = assetsById(catalog, hiddenDatasets(catalog, caller)).values();
  const bareNames = new Set([...hidden].map(({ dataset }) => dataset.toLowerCase()));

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

  return (text) => {
    const plain = text
      .toLowerCase()
      .replace(/[`"]/g, "")
      .replace(/\s+/g, " ")
      .replace(/ ?\. ?/g, ".");
    const asWritten = text.toLowerCase().replaceAll("`", " ");
    return [...new Set(`${plain} ${asWritten}`.match(NAMES))].some(namesHidden);
  };
}
