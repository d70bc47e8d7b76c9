variable "project" {
  description = "Where Helios runs and its queries are billed. It must belong to your organization."
  type        = string
}

variable "zone" {
  description = "Such as europe-west1-b."
  type        = string
}

variable "host_name" {
  description = "The name that people open, such as data.example.com."
  type        = string
}

variable "domain" {
  description = "Everyone with an account in this Google Workspace or Cloud Identity domain may enter."
  type        = string
}

variable "admins" {
  description = "The addresses of Helios's first administrators."
  type        = list(string)
}

variable "warehouse_projects" {
  description = "The BigQuery projects to crawl."
  type        = set(string)
}

variable "job_log_projects" {
  description = "Further projects from which the data is queried."
  type        = set(string)
  default     = []
}

variable "organization_id" {
  description = "Set it to let Helios see which tables the jobs of every project read."
  type        = string
  default     = null
}

variable "machine_type" {
  type    = string
  default = "e2-standard-2"
}

variable "disk_gb" {
  type    = number
  default = 100
}

variable "backup_days" {
  description = "How long the bucket keeps each backup."
  type        = number
  default     = 35
}
