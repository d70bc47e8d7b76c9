import { installTool } from "./tools.ts";

const conda = ["python=3.12", "pip"];

export const installDbt = () =>
  installTool("dbt", { conda, pip: ["dbt-core==1.11.17", "dbt-duckdb==1.11.1"] });
export const installDagster = () => installTool("dagster", { conda, pip: ["dagster-webserver==1.13.33"] });
export const installDataHubForDbt = () =>
  installTool("datahub-dbt", { conda: ["python=3.11", "pip"], pip: ["acryl-datahub[dbt]==1.7.0.19"] });
