import { useEffect } from "react";

/** Presses the enabled control whose `aria-keyshortcuts` names the key, so that keys and clicks cannot differ. */
export function useKeyShortcuts(): void {
  useEffect(() => {
    function press(event: KeyboardEvent) {
      const target = event.target as Element;
      const isTyping =
        target.matches("textarea, select, input:not([type=checkbox])") && event.key !== "Escape";
      if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      // A key that is held down, or pressed over a dialog, must not decide cards that nobody sees.
      if (event.repeat || document.querySelector("dialog[open]")) return;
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
