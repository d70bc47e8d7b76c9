import { Link } from "@remix-run/react";
import type { ReactNode } from "react";
import type { DomainSummary, SuggestedDomain } from "#catalog/inventory";
import type { Domain } from "#catalog/model/domains.ts";
import { domainPath } from "#catalog/model/paths.ts";
import { countOf } from "#catalog/util/format.ts";

export const NO_DOMAIN_PATH = "/browse?noDomain=true";

export function DomainLink({ domain }: { domain: Domain | null }) {
  return (
    <Link to={domain ? domainPath(domain.key) : NO_DOMAIN_PATH} className="wrap-anywhere hover:text-accent">
      {domain?.name ?? <span className="text-muted">In no domain</span>}
    </Link>
  );
}

type Item = DomainSummary | SuggestedDomain;

/** `actionOf` puts a button on a card. */
export function DomainCards<T extends Item>({
  items,
  actionOf,
}: {
  items: T[];
  actionOf?(item: T): ReactNode;
}) {
  return (
    <ul className="grid gap-3 sm:grid-cols-2 lg:grid-cols-3">
      {items.map((item) => {
        const to = "key" in item ? domainPath(item.key) : `/browse?group=${encodeURIComponent(item.group)}`;
        return (
          <li
            key={to}
            className="relative flex min-w-0 flex-col gap-1 rounded-lg border bg-surface px-4 py-3 transition-colors hover:border-accent"
          >
            <Link to={to} className="truncate font-medium after:absolute after:inset-0">
              {item.name}
            </Link>
            <p className="wrap-anywhere line-clamp-2 text-[13px] text-muted">{item.description}</p>
            <div className="mt-auto flex items-center justify-between gap-2 pt-1 text-muted text-xs">
              <span className="shrink-0">
                {countOf(item.assetCount, "asset")} in {countOf(item.datasetCount, "dataset")}
              </span>
              {"owner" in item && <span className="truncate">{item.owner?.title}</span>}
              {actionOf && <span className="relative">{actionOf(item)}</span>}
            </div>
          </li>
        );
      })}
    </ul>
  );
}
