import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { useLayerColour } from "../asset/badges.tsx";
import { HEIGHTS } from "./graph-scene.ts";

/** Small print, which goes when the graph is zoomed far out. */
export const DETAIL = "group-data-far/cards:invisible";

interface CardFrameProps {
  layer: string | null;
  look?: "plain" | "main" | "outside";
  selected?: boolean;
  faded?: boolean;
  children: ReactNode;
}

export function CardFrame({ layer, look = "plain", selected, faded, children }: CardFrameProps) {
  const colour = useLayerColour()(layer);
  return (
    <div
      className={clsx(
        "relative size-full overflow-clip rounded-lg bg-surface shadow-xs outline",
        look === "outside" && "outline-dashed",
        selected
          ? "outline-2 outline-accent"
          : look === "main"
            ? "outline-2 outline-ink/70"
            : "outline-line-strong",
        faded && "text-muted shadow-none",
      )}
      style={{ "--layer": faded ? "var(--color-line)" : colour } as object}
    >
      {children}
      <span className="absolute inset-y-0 left-0 w-1 bg-(--layer)" />
    </div>
  );
}

interface CardHeaderProps extends ComponentProps<"button"> {
  above: string;
  icon: ReactNode;
  name: string;
  marks?: ReactNode;
}

export function CardHeader({ above, icon, name, marks, ...button }: CardHeaderProps) {
  return (
    <button
      type="button"
      {...button}
      style={{ height: HEIGHTS.header }}
      className="block w-full rounded-t-lg bg-(--layer)/8 px-4 text-left -outline-offset-2 hover:bg-(--layer)/16"
    >
      <span className="flex items-center gap-1 text-[11px] text-muted leading-4 group-data-far/cards:hidden [&>svg]:size-3 [&>svg]:shrink-0">
        <span className="mr-auto truncate">{above}</span>
        {marks}
      </span>
      <span className="flex items-center gap-1.5 group-data-far/cards:*:first:hidden">
        {icon}
        <span className="truncate font-mono font-semibold text-[13px] group-data-far/cards:font-sans group-data-far/cards:text-xl">
          {name}
        </span>
      </span>
    </button>
  );
}
