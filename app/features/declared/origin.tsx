import { type DeclaringTool, TOOLS } from "#catalog/model/tools/registry.ts";

/** Says that the words beside it are kept in a tool, which is where to change them for good. */
export function FromTool({ tool }: { tool: DeclaringTool | undefined }) {
  return tool ? <span className="text-muted text-xs">from {TOOLS[tool].title}</span> : null;
}
