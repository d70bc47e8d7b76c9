import { Link, useMatch } from "@remix-run/react";
import { Search } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { assetPath } from "#app/paths.ts";
import { buttonClass } from "#app/ui/index.ts";
import { type PageLink, SearchCombobox } from "./search-combobox.tsx";

const MAX_RECENT = 5;

/** The assets opened since the portal was loaded. They are not stored, so the next person to sign in sees none. */
function useRecentAssets(): PageLink[] {
  const opened = useMatch("/assets/:name/*")?.params.name;
  const [names, setNames] = useState<string[]>([]);
  useEffect(() => {
    if (opened) setNames((earlier) => [...new Set([opened, ...earlier])].slice(0, MAX_RECENT + 1));
  }, [opened]);
  return names.filter((name) => name !== opened).map((name) => ({ to: assetPath(name), label: name }));
}

function isShortcut({ key, ctrlKey, metaKey, altKey, target }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey) return key === "k" && !altKey;
  const isTyping = target instanceof Element && target.closest("input, textarea, select, [contenteditable]");
  return key === "/" && !isTyping;
}

/** The header's search button, and the dialog that it, `/` and Ctrl-K open. Without JavaScript it is a link. */
export function CommandPalette({ pages }: { pages: PageLink[] }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isOpen, setOpen] = useState(false);
  const recent = useRecentAssets();
  const close = () => dialog.current?.close();

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (!isShortcut(event)) return;
      event.preventDefault();
      setOpen(true);
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);

  useEffect(() => {
    if (isOpen) dialog.current?.showModal();
  }, [isOpen]);

  return (
    <>
      <Link
        to="/search"
        aria-label="Search"
        aria-keyshortcuts="/ Control+K Meta+K"
        onClick={(event) => {
          event.preventDefault();
          setOpen(true);
        }}
        className={buttonClass({ className: "font-normal text-muted xl:w-48" })}
      >
        <Search aria-hidden />
        <span className="mr-auto max-sm:hidden">Search</span>
        <kbd className="rounded border px-1.5 font-mono text-xs max-sm:hidden">/</kbd>
      </Link>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: a click on the backdrop does what Escape already does */}
      <dialog
        ref={dialog}
        aria-label="Search"
        onClose={() => setOpen(false)}
        onClick={(event) => event.target === event.currentTarget && close()}
        className="mx-auto mt-[12dvh] w-[min(40rem,calc(100%-1.5rem))] max-w-none rounded-xl border bg-surface text-ink shadow-2xl backdrop:bg-[#0007]"
      >
        {isOpen && (
          <SearchCombobox
            recent={recent}
            pages={pages}
            fieldClass="h-13 outline-none"
            listClass="border-t"
            onLeave={close}
          />
        )}
      </dialog>
    </>
  );
}
