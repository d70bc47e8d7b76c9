logging:
  receivers:
    containers:
      type: files
      include_paths: [/var/lib/docker/containers/*/*-json.log]
  processors:
    docker:
      type: parse_json
    # Docker wraps each line in JSON of its own.
    helios:
      type: parse_json
      field: log
    severity:
      type: modify_fields
      fields:
        severity: { move_from: jsonPayload.severity }
  service:
    pipelines:
      helios:
        receivers: [containers]
        processors: [docker, helios, severity]
metrics:
  receivers:
    helios:
      type: prometheus
      config:
        scrape_configs:
          - job_name: helios
            scrape_interval: 60s
            authorization: { credentials_file: /mnt/helios/metrics-token }
            static_configs: [{ targets: ["127.0.0.1:3000"] }]
  service:
    pipelines:
      helios:
        receivers: [helios]
