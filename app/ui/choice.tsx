import { Link } from "@remix-run/react";
import clsx from "clsx";

interface Option {
  label: string;
  to: string;
  isCurrent: boolean;
}

/** A row of links of which one is the page as it stands. */
export function Choice({ label, options }: { label: string; options: Option[] }) {
  return (
    <nav
      aria-label={label}
      className="flex h-8 max-w-full overflow-x-auto whitespace-nowrap rounded-md bg-sunken p-0.5 font-medium text-[13px]"
    >
      {options.map(({ label, to, isCurrent }) => (
        <Link
          key={label}
          to={to}
          preventScrollReset
          aria-current={isCurrent || undefined}
          className={clsx(
            "content-center rounded px-2 -outline-offset-2 sm:px-2.5",
            isCurrent ? "bg-surface shadow-xs" : "text-muted hover:text-ink",
          )}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
