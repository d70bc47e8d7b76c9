# One VM with a persistent disk, and a bucket for its backups. See docs/guides/google-cloud.md.
terraform {
  required_providers {
    google = { source = "hashicorp/google", version = "~> 7.0" }
  }
}

locals {
  region = join("-", slice(split("-", var.zone), 0, 2))
}

provider "google" {
  project = var.project
  region  = local.region
  zone    = var.zone
}

resource "google_service_account" "helios" {
  account_id   = "helios"
  display_name = "Helios"
}

module "bigquery_roles" {
  source           = "../bigquery-roles"
  service_account  = google_service_account.helios.email
  projects         = var.warehouse_projects
  billing_project  = var.project
  job_log_projects = var.job_log_projects
  organization_id  = var.organization_id
}

resource "google_project_iam_member" "ops_agent" {
  for_each = toset(["roles/logging.logWriter", "roles/monitoring.metricWriter"])
  project  = var.project
  role     = each.value
  member   = google_service_account.helios.member
}

resource "google_compute_disk" "data" {
  name = "helios-data"
  type = "pd-balanced"
  size = var.disk_gb

  lifecycle {
    prevent_destroy = true
  }
}

resource "google_compute_instance" "helios" {
  name                      = "helios"
  machine_type              = var.machine_type
  allow_stopping_for_update = true

  boot_disk {
    initialize_params {
      image = "debian-cloud/debian-13"
      type  = "pd-balanced"
      size  = 50
    }
  }

  attached_disk {
    source      = google_compute_disk.data.id
    device_name = "helios-data"
  }

  # With no access_config, the machine has no public address.
  network_interface {
    subnetwork = google_compute_subnetwork.helios.id
  }

  service_account {
    email  = google_service_account.helios.email
    scopes = ["cloud-platform"]
  }

  shielded_instance_config {
    enable_secure_boot = true
  }

  metadata = {
    enable-oslogin = "TRUE"
    startup-script = file("${path.module}/../vm/start-up.sh")
  }

  depends_on = [google_compute_router_nat.helios]
}

resource "google_storage_bucket" "backups" {
  name                        = "${var.project}-helios-backups"
  location                    = local.region
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"

  lifecycle_rule {
    condition {
      age = var.backup_days
    }
    action {
      type = "Delete"
    }
  }
}

# The machine can add and fetch backups, but neither replace nor delete one.
resource "google_storage_bucket_iam_member" "backups" {
  for_each = toset(["roles/storage.objectCreator", "roles/storage.objectViewer"])
  bucket   = google_storage_bucket.backups.name
  role     = each.value
  member   = google_service_account.helios.member
}
