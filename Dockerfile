# Debian, not Alpine: the embedded database's lock needs glibc.
ARG NODE_IMAGE=node:26-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /opt/certeza
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build
RUN npm prune --omit=dev --ignore-scripts --no-audit --no-fund && chmod 755 dist/cli/main.js

FROM ${NODE_IMAGE}
COPY --from=build /opt/certeza/package.json /opt/certeza/LICENSE /opt/certeza/
COPY --from=build /opt/certeza/node_modules /opt/certeza/node_modules
COPY --from=build /opt/certeza/dist /opt/certeza/dist
# A new volume takes its owner from the folder that it is mounted on.
RUN ln -s /opt/certeza/dist/cli/main.js /usr/local/bin/certeza && install -d -o node -g node -m 700 /data

ENV NODE_ENV=production CERTEZA_HOST=0.0.0.0 CERTEZA_PORT=4700 CERTEZA_WORKER_PORT=4700
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 4700
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + process.env.CERTEZA_PORT + '/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]

# No shell and no npm in between, so SIGTERM reaches the process, which drains.
ENTRYPOINT ["certeza"]
CMD ["serve"]
