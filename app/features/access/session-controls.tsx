import { useHref, useLocation } from "@remix-run/react";
import { Eye } from "lucide-react";
import type { ComponentProps } from "react";
import { withParams } from "#app/paths.ts";
import { Button, ButtonLink, type ButtonLook } from "#app/ui/index.ts";
import { useShell } from "../shell/shell-data.ts";

/** Posts straight to the server and reloads the page, which is needed when the signed-in person changes. */
export function ServerForm({ action, ...props }: ComponentProps<"form"> & { action: string }) {
  return <form {...props} method="post" action={useHref(action)} />;
}

/** The page that is open, without the base path. */
export function useCurrentPath(): string {
  const { pathname, search } = useLocation();
  return `${pathname}${search}`;
}

export function SignInLink(look: ButtonLook) {
  const path = useCurrentPath();
  const next = path.startsWith("/sign-in") ? undefined : path;
  return (
    <ButtonLink {...look} reloadDocument to={`/sign-in${withParams("", { next })}`}>
      Sign in
    </ButtonLink>
  );
}

/** At the foot of the window, where it stays in sight without moving the page. */
export function PreviewBanner() {
  const [team] = useShell().caller.teams;
  return (
    <aside
      aria-label="Viewing as an employee"
      className="fixed inset-x-0 bottom-0 z-40 flex items-center justify-center gap-3 border-warn border-t-2 bg-warn-soft px-4 py-2 text-[13px]"
    >
      <Eye aria-hidden className="size-4 shrink-0 text-warn" />
      <p className="wrap-anywhere">
        <strong className="font-semibold">
          You are viewing as an employee {team ? `in ${team}` : "in no team"}.
        </strong>{" "}
        Nothing can be changed.
      </p>
      <ServerForm action={`/view-as/stop${withParams("", { next: useCurrentPath() })}`}>
        <Button type="submit" small>
          Stop viewing
        </Button>
      </ServerForm>
    </aside>
  );
}
