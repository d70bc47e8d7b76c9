import clsx from "clsx";
import { CircleCheck, CircleDashed, OctagonAlert, TriangleAlert } from "lucide-react";
import type { Tone } from "#app/ui/index.ts";
import type { Light } from "#catalog/model/signals.ts";

/** Each light has a shape and a word too, for those who cannot tell the colours apart. */
export const LIGHTS = {
  red: { Icon: OctagonAlert, label: "Failing", tone: "bad", text: "text-bad" },
  amber: { Icon: TriangleAlert, label: "Warning", tone: "warn", text: "text-warn" },
  green: { Icon: CircleCheck, label: "Well", tone: "good", text: "text-good" },
  none: { Icon: CircleDashed, label: "Not monitored", tone: "neutral", text: "text-muted" },
} satisfies Record<Light, { Icon: unknown; label: string; tone: Tone; text: string }>;

export function LightIcon({ light, label, className }: { light: Light; label?: string; className?: string }) {
  const { Icon, text, label: usual } = LIGHTS[light];
  return (
    <Icon role="img" aria-label={label ?? usual} className={clsx("shrink-0", text, className ?? "size-4")}>
      <title>{label ?? usual}</title>
    </Icon>
  );
}
