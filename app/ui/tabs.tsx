import { Link, useLocation, useResolvedPath } from "@remix-run/react";
import clsx from "clsx";
import type { ReactNode } from "react";
import { Strip } from "./strip.tsx";

interface Tab {
  to: string;
  label: ReactNode;
  /** For tabs that share a path. Otherwise the current tab is the one whose path is the page's. */
  isCurrent?: boolean;
}

/** Tabs are links, so each has an address and works before JavaScript loads. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }) {
  return (
    <Strip label={label} className="gap-1 shadow-[inset_0_-1px_0_var(--color-line)]">
      {tabs.map((tab) => (
        <TabLink key={tab.to} {...tab} />
      ))}
    </Strip>
  );
}

function TabLink({ to, label, ...tab }: Tab) {
  const isHere = useResolvedPath(to).pathname === useLocation().pathname.replace(/\/$/, "");
  const isCurrent = tab.isCurrent ?? isHere;
  return (
    <Link
      to={to}
      preventScrollReset
      prefetch="intent"
      aria-current={isCurrent ? "page" : undefined}
      className={clsx(
        "whitespace-nowrap border-b-2 px-3 py-2 font-medium -outline-offset-2",
        isCurrent ? "border-accent" : "border-transparent text-muted hover:text-ink",
      )}
    >
      {label}
    </Link>
  );
}
