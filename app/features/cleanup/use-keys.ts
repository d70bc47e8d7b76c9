import { useEffect } from "react";

/** Presses the enabled control whose `aria-keyshortcuts` names the key, so that keys and clicks cannot differ. */
export function useKeyShortcuts(): void {
  useEffect(() => {
    function press(event: KeyboardEvent) {
      const target = event.target as Element;
      const isTyping =
        target.matches("textarea, select, input:not([type=checkbox])") || target.closest("[role=dialog]");
      // A key held down must not decide cards that nobody has seen.
      if (
        event.repeat ||
        event.ctrlKey ||
        event.metaKey ||
        event.altKey ||
        (isTyping && event.key !== "Escape")
      )
        return;
      const control = document.querySelector<HTMLElement>(
        `main [aria-keyshortcuts="${CSS.escape(event.key)}" i]:not(:disabled)`,
      );
      if (!control) return;
      event.preventDefault();
      control.click();
    }
    window.addEventListener("keydown", press);
    return () => window.removeEventListener("keydown", press);
  }, []);
}
