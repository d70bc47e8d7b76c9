# The least roles that a crawl needs. None of them reads a row of a warehouse table, or changes anything.
terraform {
  required_providers {
    google = { source = "hashicorp/google", version = "~> 7.0" }
  }
}

variable "service_account" {
  description = "The address of the account that Helios runs as."
  type        = string
}

variable "projects" {
  description = "The source's `projects`."
  type        = set(string)
}

variable "billing_project" {
  description = "The source's `billingProject`, where its queries run."
  type        = string
}

variable "job_log_projects" {
  description = "The source's `jobLog.projects`: further projects from which the data is queried."
  type        = set(string)
  default     = []
}

variable "organization_id" {
  description = "Set it to let Helios see which tables the jobs of every project read."
  type        = string
  default     = null
}

variable "read_audit_log" {
  description = "Lets crawls find readers in any project. The role reads all logs of `projects`."
  type        = bool
  default     = false
}

locals {
  member = "serviceAccount:${var.service_account}"
}

resource "google_project_iam_member" "metadata" {
  for_each = var.projects
  project  = each.value
  role     = "roles/bigquery.metadataViewer"
  member   = local.member
}

resource "google_project_iam_member" "queries" {
  project = var.billing_project
  role    = "roles/bigquery.jobUser"
  member  = local.member
}

resource "google_project_iam_member" "job_log" {
  for_each = setunion(var.projects, var.job_log_projects)
  project  = each.value
  role     = "roles/bigquery.resourceViewer"
  member   = local.member
}

resource "google_organization_iam_member" "job_log" {
  count  = var.organization_id == null ? 0 : 1
  org_id = var.organization_id
  role   = "roles/bigquery.resourceViewer"
  member = local.member
}

resource "google_project_iam_member" "audit_log" {
  for_each = var.read_audit_log ? var.projects : toset([])
  project  = each.value
  role     = "roles/logging.privateLogViewer"
  member   = local.member
}
