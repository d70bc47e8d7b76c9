import { MessageCircleQuestion } from "lucide-react";
import { type ButtonLook, buttonClass } from "#app/ui/index.ts";
import { useShell } from "./shell-data.ts";

/** The configured way to reach the data team, if there is one. */
export function AskLink(look: ButtonLook) {
  const { ask } = useShell().platform;
  if (!ask) return null;
  return (
    <a href={ask.url} className={buttonClass(look)}>
      <MessageCircleQuestion aria-hidden /> {ask.title}
    </a>
  );
}
