resource "google_compute_instance_group" "helios" {
  name      = "helios"
  instances = [google_compute_instance.helios.self_link]

  named_port {
    name = "http"
    port = 3000
  }
}

resource "google_compute_health_check" "helios" {
  name = "helios"

  http_health_check {
    port         = 3000
    request_path = "/healthz"
  }
}

resource "google_compute_backend_service" "helios" {
  name                  = "helios"
  load_balancing_scheme = "EXTERNAL_MANAGED"
  protocol              = "HTTP"
  port_name             = "http"
  health_checks         = [google_compute_health_check.helios.id]
  # The default of 30 would cut off large uploads and imports.
  timeout_sec = 300

  backend {
    group = google_compute_instance_group.helios.id
  }

  # With no client named, Google's own is used, which admits only your organization.
  iap {
    enabled = true
  }
}

resource "google_iap_web_backend_service_iam_member" "employees" {
  web_backend_service = google_compute_backend_service.helios.name
  role                = "roles/iap.httpsResourceAccessor"
  member              = "domain:${var.domain}"
}

resource "google_compute_url_map" "helios" {
  name            = "helios"
  default_service = google_compute_backend_service.helios.id
}

resource "google_compute_managed_ssl_certificate" "helios" {
  name = "helios"

  managed {
    domains = [var.host_name]
  }
}

resource "google_compute_ssl_policy" "helios" {
  name            = "helios"
  profile         = "MODERN"
  min_tls_version = "TLS_1_2"
}

resource "google_compute_target_https_proxy" "helios" {
  name             = "helios"
  url_map          = google_compute_url_map.helios.id
  ssl_certificates = [google_compute_managed_ssl_certificate.helios.id]
  ssl_policy       = google_compute_ssl_policy.helios.id
}

resource "google_compute_global_address" "helios" {
  name = "helios"
}

resource "google_compute_global_forwarding_rule" "helios" {
  name                  = "helios"
  load_balancing_scheme = "EXTERNAL_MANAGED"
  ip_address            = google_compute_global_address.helios.id
  port_range            = "443"
  target                = google_compute_target_https_proxy.helios.id
}
