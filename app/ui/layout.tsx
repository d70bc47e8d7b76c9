import { Link } from "@remix-run/react";
import clsx from "clsx";
import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";

export function Page({ narrow, children }: { narrow?: boolean; children: ReactNode }) {
  return (
    <div className={clsx("mx-auto w-full space-y-5 px-4 py-6 sm:px-6", narrow ? "max-w-3xl" : "max-w-7xl")}>
      {children}
    </div>
  );
}

interface Titled {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
}

interface PageHeaderProps extends Titled {
  /** The way back, from a page that the header's sections do not list. */
  parent?: { to: string; label: string };
}

export function PageHeader({ parent, title, description, actions }: PageHeaderProps) {
  return (
    <header className="flex flex-wrap items-end justify-between gap-3">
      <div className="min-w-0 grow basis-96">
        {parent && (
          <Link
            to={parent.to}
            className="-ml-1 flex h-6 w-fit items-center text-[13px] text-muted hover:text-ink"
          >
            <ChevronLeft aria-hidden className="size-3.5" /> {parent.label}
          </Link>
        )}
        <h1 className="wrap-anywhere font-semibold text-xl tracking-tight">{title}</h1>
        {description && <p className="mt-1 max-w-3xl text-muted">{description}</p>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </header>
  );
}

interface CardProps extends Partial<Titled> {
  /** No padding, for a table or list that runs from edge to edge. */
  flush?: boolean;
  className?: string;
  children: ReactNode;
}

export function Card({ title, description, actions, flush, className, children }: CardProps) {
  return (
    <section className={clsx("min-w-0 overflow-clip rounded-lg border bg-surface", className)}>
      {title && (
        <header
          className={clsx(
            "flex min-h-11 flex-wrap items-center justify-between gap-x-3 gap-y-2 px-4 py-2",
            flush && "border-b",
            description && "py-3",
          )}
        >
          <div className="min-w-0">
            <h2 className="font-semibold text-[13px]">{title}</h2>
            {description && <p className="text-muted text-xs">{description}</p>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </header>
      )}
      <div className={clsx(!flush && "px-4 pb-4", !flush && !title && "pt-4")}>{children}</div>
    </section>
  );
}

export function Stat({ label, children, note }: { label: string; children: ReactNode; note?: ReactNode }) {
  return (
    <div className="min-w-0">
      <dt className="text-muted text-xs">{label}</dt>
      <dd className="mt-0.5 font-semibold text-[15px] tabular-nums">
        {children}
        {note && <span className="block font-normal text-muted text-xs">{note}</span>}
      </dd>
    </div>
  );
}

export function StatRow({ children }: { children: ReactNode }) {
  return <dl className="flex flex-wrap gap-x-8 gap-y-3">{children}</dl>;
}

export function DetailList({ rows }: { rows: [label: string, value: ReactNode][] }) {
  return (
    <dl className="grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)] gap-x-3 gap-y-2 text-[13px]">
      {rows.map(([label, value]) => (
        <div key={label} className="contents">
          <dt className="text-muted">{label}</dt>
          <dd className="wrap-anywhere">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
