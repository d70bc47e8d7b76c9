import { Bell, BellRing } from "lucide-react";
import { useState } from "react";
import { Button } from "#app/ui/button.tsx";
import { ErrorLine } from "#app/ui/form.tsx";
import { assetCall, useApi } from "#app/use-api.ts";
import type { FollowState } from "#catalog/notifications";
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
