import { Bell, BellRing } from "lucide-react";
import { useState } from "react";
import { Button, EmptyState, ErrorLine } from "#app/ui/index.ts";
import { assetCall, useApi } from "#app/use-api.ts";
import type { Asset } from "#catalog/model/asset.ts";
import type { FollowState } from "#catalog/notifications";
import { AssetLink } from "../asset/asset-link.tsx";
import { TrustBadges } from "../asset/badges.tsx";
import { useShell } from "../shell/shell-data.ts";

interface FollowButtonProps {
  name: string;
  state: Pick<FollowState, "following"> & Partial<FollowState>;
  small?: boolean;
}

export function FollowButton({ name, state, small }: FollowButtonProps) {
  const { send, pending, error } = useApi();
  const [wanted, setWanted] = useState(false);
  const { caller } = useShell();
  if (caller.role === "guest") return null;

  const isFollowing = pending ? wanted : state.following;
  function toggle() {
    setWanted(!isFollowing);
    send(isFollowing ? "DELETE" : "PUT", assetCall(name, "/follow"));
  }
  const hint = state.throughDataset
    ? "You hear of changes already, because you follow its dataset"
    : "Hear of schema changes, deprecation and removal";
  return (
    <div className="flex items-center gap-2">
      <ErrorLine error={error} />
      <Button onClick={toggle} small={small} title={isFollowing ? "Stop following" : hint}>
        {isFollowing ? <BellRing aria-hidden className="text-accent" /> : <Bell aria-hidden />}
        {isFollowing ? "Following" : "Follow"}
      </Button>
    </div>
  );
}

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
