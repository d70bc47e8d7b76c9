import { Badge, type Tone } from "#app/ui/index.ts";
import type { DefinitionState } from "#catalog/onboarding";

const STATES: Record<DefinitionState, [Tone, string]> = {
  broken: ["bad", "Incompatible change"],
  uncrawled: ["warn", "No longer crawled"],
  differs: ["warn", "Warehouse differs"],
  waiting: ["info", "Waiting for first load"],
  flowing: ["good", "In the warehouse"],
  retired: ["neutral", "Retired"],
};

export function StateBadge({ state }: { state: DefinitionState }) {
  const [tone, title] = STATES[state];
  return <Badge tone={tone}>{title}</Badge>;
}
