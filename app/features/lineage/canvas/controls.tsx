import { ImageDown, type LucideIcon, Maximize2, Minimize2, Minus, Plus, Scan } from "lucide-react";
import { useState } from "react";
import { Button } from "#app/ui/button.tsx";

interface ControlsProps {
  fillsWindow: boolean;
  onZoom(factor: number): void;
  onFit(): void;
  onResize(): void;
  onSave(): Promise<void>;
}

export function Controls({ fillsWindow, onZoom, onFit, onResize, onSave }: ControlsProps) {
  const [saving, setSaving] = useState<"idle" | "busy" | "failed">("idle");
  function save() {
    setSaving("busy");
    onSave().then(
      () => setSaving("idle"),
      () => setSaving("failed"),
    );
  }
  const controls: [string, LucideIcon, () => void][] = [
    ["Zoom in", Plus, () => onZoom(1.25)],
    ["Zoom out", Minus, () => onZoom(0.8)],
    ["Fit to view", Scan, onFit],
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
