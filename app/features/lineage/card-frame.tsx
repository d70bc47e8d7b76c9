import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { formatNumber } from "#catalog/util/format.ts";
import { useLayerColour } from "../asset/badges.tsx";
import { BOX_WIDTH } from "./canvas/scene.ts";
import { HEIGHTS } from "./graph-scene.ts";
import { FittedName } from "./shorten.tsx";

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
  /** Of the card. */
  width?: number;
  icon?: ReactNode;
  name: string;
  marks?: ReactNode;
}

export function CardHeader({
  above,
  width = BOX_WIDTH,
  icon,
  name,
  marks,
  className,
  ...button
}: CardHeaderProps) {
  return (
    <button
      type="button"
      {...button}
      style={{ height: HEIGHTS.header }}
      className={clsx(
        "block w-full rounded-t-lg bg-(--layer)/8 pr-3 pl-4 text-left -outline-offset-2 hover:bg-(--layer)/16",
        className,
      )}
    >
      <span className="flex items-center gap-1 text-[11px] text-muted leading-4 [&>svg]:size-3 [&>svg]:shrink-0">
        <span className="mr-auto truncate">{above}</span>
        {marks}
      </span>
      <span className="flex items-center gap-1.5">
        {icon}
        <span className="truncate font-mono font-semibold text-[13px]">
          <FittedName name={name} room={width - (icon ? 48 : 28)} size={13} />
        </span>
      </span>
    </button>
  );
}

/** A pile that stands for cards that are not drawn yet. */
export function MoreCard({
  count,
  where,
  ...button
}: { count: number; where: string } & ComponentProps<"button">) {
  return (
    <button
      type="button"
      {...button}
      className="size-full rounded-lg border border-line-strong bg-surface px-4 text-left shadow-[3px_3px_0_-1px_var(--color-surface),3px_3px_0_var(--color-line-strong),6px_6px_0_-1px_var(--color-surface),6px_6px_0_var(--color-line-strong)] hover:border-accent"
    >
      <span className="block font-semibold text-[13px] text-accent">{formatNumber(count)} more</span>{" "}
      <span className="block truncate text-[11px] text-muted leading-4">in {where}</span>
    </button>
  );
}
