data "google_project" "helios" {}

output "address" {
  description = "Point an A record for host_name here."
  value       = google_compute_global_address.helios.address
}

output "backup_bucket" {
  value = google_storage_bucket.backups.url
}

output "helios_yaml" {
  value = templatefile("${path.module}/helios.yaml.tftpl", {
    host_name        = var.host_name
    audience         = "/projects/${data.google_project.helios.number}/global/backendServices/${google_compute_backend_service.helios.generated_id}"
    domain           = var.domain
    admins           = var.admins
    projects         = var.warehouse_projects
    billing_project  = var.project
    job_log_projects = var.job_log_projects
  })
}
