FROM node:22-bookworm AS build
WORKDIR /opt/helios
COPY . .
# Installing also builds. What the bundles hold is not needed afterwards.
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
WORKDIR /opt/helios
COPY --from=build /opt/helios/package.json /opt/helios/LICENSE ./
COPY --from=build /opt/helios/node_modules node_modules
COPY --from=build /opt/helios/db/migrations db/migrations
COPY --from=build /opt/helios/build build
COPY --from=build /opt/helios/docs docs
RUN chmod +x build/cli/main.js \
  && ln -s /opt/helios/build/cli/main.js /usr/local/bin/helios \
  && install -d -o node -g node -m 700 /helios/.helios

# Commands find helios.yaml and .helios here with no option.
WORKDIR /helios
# With HELIOS_IMAGE, Helios refuses a data folder that is no volume. A VOLUME line would hide that mistake.
ENV HELIOS_IMAGE=1 XDG_CACHE_HOME=/helios/.helios/cache
USER 1000:1000
EXPOSE 3000
HEALTHCHECK --start-period=5m CMD ["node", "-e", "fetch('http://127.0.0.1:3000/healthz').then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["helios"]
CMD ["start", "--no-open"]
