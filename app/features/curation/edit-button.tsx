import clsx from "clsx";
import { forwardRef } from "react";
import { RowIcon } from "#app/ui/index.ts";

interface EditButtonProps {
  /** Starts with a verb. */
  label: string;
  /** Shows the verb as text. Otherwise it is a pencil icon, hidden until its `group/row` is hovered or focused. */
  worded: boolean;
  onClick(): void;
}

export const EditButton = forwardRef<HTMLButtonElement, EditButtonProps>(
  ({ label, worded, onClick }, ref) => (
    <button
      type="button"
      ref={ref}
      aria-label={label}
      title={worded ? undefined : label}
      onClick={onClick}
      className={clsx(
        "-my-0.5 inline-flex min-h-6 min-w-6 shrink-0 items-center justify-center gap-1 rounded px-1 text-muted text-xs hover:bg-sunken hover:text-ink",
        !worded && "pointer-fine:opacity-0 group-focus-within/row:opacity-100 group-hover/row:opacity-100",
      )}
    >
      <RowIcon name="pencil" className="size-3" /> {worded && label.split(" ")[0]}
    </button>
  ),
);
