import { Link, useLocation } from "@remix-run/react";
import { Bell, ChevronDown, CircleUserRound } from "lucide-react";
import { useEffect, useRef } from "react";
import { ButtonLink, buttonClass } from "#app/ui/index.ts";
import { hasRole, ROLE_TITLES } from "#catalog/model/caller.ts";
import { ServerForm, SignInLink } from "../access/session-controls.tsx";
import { useShell } from "./shell-data.ts";

const LINKS = [
  { to: "/following", label: "Following", role: "viewer" },
  { to: "/deliveries", label: "Undelivered notifications", role: "steward" },
  { to: "/admin", label: "Administration", role: "admin" },
] as const;

const ITEM = "block w-full rounded-md px-2.5 py-1.5 text-left text-[13px] -outline-offset-2 hover:bg-sunken";

export function AccountMenu() {
  const { caller, unread } = useShell();
  const { key } = useLocation();
  if (caller.role === "guest") return <SignInLink variant="quiet" />;
  return (
    <div className="flex items-center">
      <ButtonLink to="/inbox" variant="quiet" aria-label={unread ? `Inbox, ${unread} unread` : "Inbox"}>
        <Bell aria-hidden />
        {unread > 0 && (
          <span className="rounded-full bg-accent px-1.5 text-on-accent text-xs tabular-nums">
            {unread > 99 ? "99+" : unread}
          </span>
        )}
      </ButtonLink>
      <Menu key={key} />
    </div>
  );
}

/** A `details` element, so that it opens before JavaScript loads. */
function Menu() {
  const { caller } = useShell();
  const roleAndTeams = [ROLE_TITLES[caller.role], ...caller.teams.slice(0, 5)].join(" · ");
  const menu = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    const closeIfLeft = (event: Event) => {
      const isEscape = event instanceof KeyboardEvent && event.key === "Escape";
      if (isEscape || !menu.current?.contains(event.target as Node)) menu.current?.removeAttribute("open");
    };
    const listening = new AbortController();
    for (const type of ["pointerdown", "keyup"])
      document.addEventListener(type, closeIfLeft, { signal: listening.signal });
    return () => listening.abort();
  }, []);

  return (
    <details ref={menu} className="relative">
      <summary className={buttonClass({ variant: "quiet", className: "cursor-pointer list-none" })}>
        <CircleUserRound aria-hidden />
        <span className="max-w-36 truncate max-xl:sr-only">{caller.name}</span>
        <ChevronDown aria-hidden />
      </summary>
      <div className="absolute right-0 z-30 mt-1 w-64 rounded-lg border bg-surface p-1 shadow-lg">
        <div className="wrap-anywhere mb-1 border-b px-2.5 pt-1.5 pb-2 text-muted text-xs">
          <p className="font-medium text-[13px] text-ink">{caller.name}</p>
          {caller.id !== caller.name && caller.id.includes("@") && <p>{caller.id}</p>}
          {roleAndTeams !== caller.name && <p>{roleAndTeams}</p>}
        </div>
        {LINKS.filter(({ role }) => hasRole(caller, role)).map(({ to, label }) => (
          <Link key={to} to={to} className={ITEM}>
            {label}
          </Link>
        ))}
        {hasRole(caller, "admin") && (
          <ServerForm action="/view-as">
            <button type="submit" className={ITEM}>
              View as an employee
            </button>
          </ServerForm>
        )}
        <ServerForm action="/sign-out">
          <button type="submit" className={ITEM}>
            Sign out
          </button>
        </ServerForm>
      </div>
    </details>
  );
}
