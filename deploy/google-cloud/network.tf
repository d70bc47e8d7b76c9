resource "google_compute_network" "helios" {
  name                    = "helios"
  auto_create_subnetworks = false
}

resource "google_compute_subnetwork" "helios" {
  name                     = "helios"
  network                  = google_compute_network.helios.id
  ip_cidr_range            = "10.10.0.0/24"
  private_ip_google_access = true
}

# The way out, for packages, the search model and notifications.
resource "google_compute_router" "helios" {
  name    = "helios"
  network = google_compute_network.helios.id
}

resource "google_compute_router_nat" "helios" {
  name                               = "helios"
  router                             = google_compute_router.helios.name
  nat_ip_allocate_option             = "AUTO_ONLY"
  source_subnetwork_ip_ranges_to_nat = "ALL_SUBNETWORKS_ALL_IP_RANGES"
}

resource "google_compute_firewall" "load_balancer" {
  name          = "helios-load-balancer"
  network       = google_compute_network.helios.id
  source_ranges = ["35.191.0.0/16", "130.211.0.0/22"]

  allow {
    protocol = "tcp"
    ports    = ["3000"]
  }
}

resource "google_compute_firewall" "ssh_through_iap" {
  name          = "helios-ssh-through-iap"
  network       = google_compute_network.helios.id
  source_ranges = ["35.235.240.0/20"]

  allow {
    protocol = "tcp"
    ports    = ["22"]
  }
}
