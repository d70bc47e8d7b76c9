# Prometheus rules for what should wake someone. Suit the times to your schedules.
groups:
  - name: helios
    rules:
      - alert: HeliosDown
        expr: up{job="helios"} == 0
        for: 5m
      - alert: HeliosFailsRequests
        expr: sum(rate(helios_http_requests_total{status=~"5.."}[10m])) / sum(rate(helios_http_requests_total[10m])) > 0.01
        for: 10m
      - alert: HeliosCrawlFailed
        expr: helios_crawl_last_outcome{outcome=~"failed|held"} == 1
      # The least of an hour, since a backup counts until its copy to the bucket has failed.
      - alert: HeliosBackupOverdue
        expr: time() - min_over_time(helios_last_backup_timestamp_seconds[1h]) > 26 * 3600
        for: 8h
      - alert: HeliosDiskLow
        expr: helios_disk_free_bytes < 2 * helios_database_size_bytes
        for: 30m
