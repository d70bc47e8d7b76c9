# Copy this beside compose.yaml. Add sources here, or in the portal.
sources: []
search:
  meilisearch: { url: "http://127.0.0.1:7700", key: "${MEILI_MASTER_KEY}" }
