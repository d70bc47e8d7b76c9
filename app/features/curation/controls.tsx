import clsx from "clsx";
import { Pencil } from "lucide-react";
import { forwardRef, type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { Button } from "#app/ui/button.tsx";

export function ErrorLine({ error }: { error: string | undefined }) {
  if (!error) return null;
  return (
    <p role="alert" className="wrap-anywhere text-bad text-xs">
      {error}
    </p>
  );
}

interface EditButtonProps {
  /** Starts with a verb. */
  label: string;
  /** Shows the verb. Otherwise it is a pencil, out of sight until its `group/row` is pointed at or has the focus. */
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
      <Pencil aria-hidden className="size-3" /> {worded && label.split(" ")[0]}
    </button>
  ),
);

interface InlineFormProps {
  label: string;
  submit: string;
  busy: boolean;
  error: string | undefined;
  hint?: ReactNode;
  onSubmit(form: FormData): void;
  onCancel(): void;
  children: ReactNode;
}

export function InlineForm({
  label,
  submit,
  busy,
  error,
  hint,
  onSubmit,
  onCancel,
  children,
}: InlineFormProps) {
  function cancelOnEscape(event: KeyboardEvent) {
    if (event.key === "Escape") onCancel();
  }
  return (
    <form
      aria-label={label}
      className="w-full min-w-0 space-y-2"
      onKeyDown={cancelOnEscape}
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) onSubmit(new FormData(event.currentTarget));
      }}
    >
      {children}
      <ErrorLine error={error} />
      <div className="flex flex-wrap items-center gap-2">
        <Button small type="submit" variant="primary" disabled={busy}>
          {submit}
        </Button>
        <Button small variant="quiet" onClick={onCancel}>
          Cancel
        </Button>
        {hint && <span className="ml-auto text-muted text-xs max-md:hidden">{hint}</span>}
      </div>
    </form>
  );
}

export function Labelled({ label, note, children }: { label: string; note?: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children
    <label className="flex flex-col gap-1 text-[13px]">
      <span className="font-medium">
        {label} {note && <span className="font-normal text-muted">{note}</span>}
      </span>
      {children}
    </label>
  );
}

/** The browser's own dialog, which keeps the focus inside and gives it back. It is open while it is rendered. */
export function Modal({ title, onClose, children }: { title: string; onClose(): void; children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={onClose}
      className="m-auto w-[min(32rem,calc(100vw-2rem))] space-y-3 rounded-lg border bg-surface p-5 text-ink shadow-xl backdrop:bg-[#0008]"
    >
      <h2 className="wrap-anywhere font-semibold text-base">{title}</h2>
      {children}
    </dialog>
  );
}
