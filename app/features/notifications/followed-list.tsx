import { Bell } from "lucide-react";
import { EmptyState } from "#app/ui/empty-state.tsx";
import type { Asset } from "#catalog/model/asset.ts";
import { AssetLink } from "../asset/asset-link.tsx";
import { TrustBadges } from "../asset/badges.tsx";
import { FollowButton } from "./follow-button.tsx";

/** For a `Card` with `flush`. */
export function FollowedList({ items }: { items: Asset[] }) {
  if (items.length === 0) {
    return (
      <EmptyState icon={Bell} title="You follow nothing yet">
        Press Follow on a table or dataset to hear when its columns change, or it is deprecated or removed.
      </EmptyState>
    );
  }
  return (
    <ul className="divide-y">
      {items.map((asset) => (
        <li key={asset.id} className="flex items-center gap-2 px-4 py-2">
          <div className="flex min-w-0 flex-1 flex-wrap items-center gap-2">
            <AssetLink asset={asset} />
            <TrustBadges asset={{ ...asset, certified: false, deprecation: null }} />
          </div>
          <FollowButton small name={asset.name} state={{ following: true }} />
        </li>
      ))}
    </ul>
  );
}
