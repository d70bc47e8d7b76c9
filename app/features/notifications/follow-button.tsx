import { useFetcher } from "@remix-run/react";
import { Bell, BellRing } from "lucide-react";
import { Button } from "#app/ui/button.tsx";
import type { FollowState } from "#catalog/notifications";
import { useShell } from "../shell/shell-data.ts";

interface FollowButtonProps {
  name: string;
  state: Pick<FollowState, "following"> & Partial<FollowState>;
  small?: boolean;
}

export function FollowButton({ name, state, small }: FollowButtonProps) {
  const fetcher = useFetcher<{ error?: string }>();
  const { caller } = useShell();
  if (caller.role === "guest") return null;

  const isFollowing = fetcher.formData ? fetcher.formData.get("follow") === "true" : state.following;
  const hint = state.throughDataset
    ? "You hear of changes already, because you follow its dataset"
    : "Hear of schema changes, deprecation and removal";
  return (
    <fetcher.Form method="post" action="/following" className="flex items-center gap-2">
      <input type="hidden" name="name" value={name} />
      <input type="hidden" name="follow" value={String(!isFollowing)} />
      {fetcher.data?.error && (
        <span role="alert" className="text-bad text-xs">
          {fetcher.data.error}
        </span>
      )}
      <Button type="submit" small={small} title={isFollowing ? "Stop following" : hint}>
        {isFollowing ? <BellRing aria-hidden className="text-accent" /> : <Bell aria-hidden />}
        {isFollowing ? "Following" : "Follow"}
      </Button>
    </fetcher.Form>
  );
}
