export * from "../shared/json.ts";
