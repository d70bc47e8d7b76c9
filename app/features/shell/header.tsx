import { Link, NavLink, useHref, useNavigation } from "@remix-run/react";
import clsx from "clsx";
import { Badge, Strip } from "#app/ui/index.ts";
import { CommandPalette } from "../search/command-palette.tsx";
import { AccountMenu } from "./account-menu.tsx";
import { useShell } from "./shell-data.ts";

export function Logo({ className }: { className: string }) {
  const src = useHref(useShell().platform.hasLogo ? "/logo" : "/sun.svg");
  return <img src={src} alt="" className={className} />;
}

/** Starts after a short delay, so that quick pages do not flash it. */
export function ProgressBar() {
  const isLoading = useNavigation().state !== "idle";
  return (
    <div
      aria-hidden
      className={clsx(
        "fixed top-0 left-0 z-50 h-0.5 bg-sun",
        isLoading ? "w-11/12 transition-[width] delay-150 duration-[3s] ease-out" : "w-0",
      )}
    />
  );
}

const SECTIONS = [
  { to: "/browse", label: "Browse" },
  { to: "/lineage", label: "Lineage" },
  { to: "/glossary", label: "Glossary" },
  { to: "/my-data", label: "My data" },
  { to: "/stewardship", label: "Stewardship" },
  { to: "/onboarding", label: "Onboarding" },
  { to: "/cleanup", label: "Cleanup" },
  { to: "/health", label: "Health" },
];

export function Header() {
  const { platform, isDemo, hasUpstream, caller } = useShell();
  const isHidden: Record<string, boolean> = {
    "/my-data": caller.role === "guest",
    "/onboarding": !hasUpstream,
  };
  const sections = SECTIONS.filter(({ to }) => !isHidden[to]);
  return (
    <header className="z-20 border-b bg-surface lg:sticky lg:top-0">
      <div className="mx-auto flex max-w-7xl flex-wrap items-center gap-x-4 px-4 sm:px-6">
        <Link
          to="/"
          className="flex h-13 min-w-0 max-w-56 items-center gap-2 font-semibold text-[15px] tracking-tight"
        >
          <Logo className="h-6" />
          <span className="truncate">{platform.name}</span>
          {isDemo && (
            <Badge tone="accent" title="Everything here is made up">
              Demo
            </Badge>
          )}
        </Link>
        <Strip
          label="Main"
          className="gap-0.5 lg:min-w-0 lg:flex-1 max-lg:order-last max-lg:-mx-2 max-lg:w-[calc(100%+1rem)] max-lg:pb-2"
        >
          {sections.map(({ to, label }) => (
            <NavLink
              key={to}
              to={to}
              prefetch="intent"
              className={({ isActive }) =>
                clsx(
                  "whitespace-nowrap rounded-md px-2 py-1.5 xl:px-2.5 font-medium text-[13px] -outline-offset-2",
                  isActive ? "bg-sunken" : "text-muted hover:text-ink",
                )
              }
            >
              {label}
            </NavLink>
          ))}
        </Strip>
        <div className="ml-auto flex items-center gap-2">
          <CommandPalette pages={[...sections, { to: "/manual", label: "User manual" }]} />
          <AccountMenu />
        </div>
      </div>
    </header>
  );
}
