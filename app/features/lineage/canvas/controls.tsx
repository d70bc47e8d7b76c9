import type { Core } from "cytoscape";
import { ImageDown, type LucideIcon, Maximize2, Minimize2, Minus, Plus, Scan } from "lucide-react";
import { type RefObject, useState } from "react";
import { Button } from "#app/ui/button.tsx";
import { downloadPng } from "./export-png.ts";
import { fitToView, zoomBy } from "./viewport.ts";

interface ControlsProps {
  cy: Core;
  cards: RefObject<HTMLElement>;
  fileName: string;
  fillsWindow: boolean;
  onResize(): void;
}

export function Controls({ cy, cards, fileName, fillsWindow, onResize }: ControlsProps) {
  const [saving, setSaving] = useState<"idle" | "busy" | "failed">("idle");
  function save() {
    setSaving("busy");
    downloadPng(cy, cards.current as HTMLElement, fileName).then(
      () => setSaving("idle"),
      () => setSaving("failed"),
    );
  }
  const controls: [string, LucideIcon, () => void][] = [
    ["Zoom in", Plus, () => zoomBy(cy, 1.25)],
    ["Zoom out", Minus, () => zoomBy(cy, 0.8)],
    ["Fit to view", Scan, () => fitToView(cy)],
    fillsWindow ? ["Leave full window", Minimize2, onResize] : ["Fill the window", Maximize2, onResize],
    ["Save as PNG", ImageDown, save],
  ];
  return (
    <div className="absolute top-3 left-3 flex items-center rounded-lg border bg-surface p-0.5 shadow-sm">
      {controls.map(([label, Icon, act]) => (
        <Button
          small
          key={act === onResize ? "size" : label}
          variant="quiet"
          title={label}
          aria-label={label}
          onClick={act}
        >
          <Icon aria-hidden />
        </Button>
      ))}
      <span role="status" className="text-muted text-xs not-empty:px-2">
        {saving === "busy" && "Saving…"}
        {saving === "failed" && "The browser could not make the image."}
      </span>
    </div>
  );
}
