import { type DeclaringTool, TOOLS } from "#catalog/model/tools/registry.ts";

/** Marks text that comes from a tool, where it has to be changed for a lasting effect. */
export function FromTool({ tool }: { tool: DeclaringTool | undefined }) {
  return tool ? <span className="text-muted text-xs">from {TOOLS[tool].title}</span> : null;
}
