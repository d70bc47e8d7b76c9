# See docs/guides/deploy.md. Both use the host's network, so that loopback means what it says: until
# helios.yaml sets up sign-in, no other machine can reach the portal, and none ever reaches Meilisearch.
name: helios

x-service: &service
  network_mode: host
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: { max-size: 50m, max-file: "5" }

services:
  helios:
    <<: *service
    build: .
    init: true
    env_file: .env
    stop_grace_period: 1m
    depends_on: [meilisearch]
    volumes:
      - ${HELIOS_DATA:-data}:/helios/.helios
      - type: bind
        source: ./helios.yaml
        target: /helios/helios.yaml
        read_only: true
        bind: { create_host_path: false }

  meilisearch:
    <<: *service
    image: getmeili/meilisearch:v1.5.1
    environment:
      MEILI_ENV: production
      MEILI_HTTP_ADDR: 127.0.0.1:7700
      MEILI_MASTER_KEY: ${MEILI_MASTER_KEY:?Put a key of at least 16 characters in .env}
      MEILI_NO_ANALYTICS: "true"
      MEILI_MAX_INDEXING_MEMORY: 1Gb
      # Its lines for requests are of no use beside the portal's.
      MEILI_LOG_LEVEL: WARN
    volumes:
      - search:/meili_data

volumes:
  data:
  search:
