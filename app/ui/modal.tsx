import { useEffect, useRef } from "react";
import { InlineForm, type InlineFormProps } from "./form.tsx";

/** A form in the browser's own dialog, which keeps the focus inside and gives it back. It is open while it is rendered. */
export function Modal({ title, ...form }: { title: string } & Omit<InlineFormProps, "label">) {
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
      onClose={form.onCancel}
      className="m-auto w-[min(32rem,calc(100vw-2rem))] space-y-3 rounded-lg border bg-surface p-5 whitespace-normal text-left text-ink shadow-xl backdrop:bg-[#0008]"
    >
      <h2 className="wrap-anywhere font-semibold text-base">{title}</h2>
      <InlineForm label={title} {...form} />
    </dialog>
  );
}
