# From the top of a clone: docker build -f .release/Dockerfile -t sparkler .
# The container needs the flags in docs/install.md, or it refuses to run any code.
ARG BUILD_BASE=docker.io/library/golang:1.26-trixie
ARG BASE=docker.io/library/debian:trixie-slim

FROM ${BUILD_BASE} AS build
WORKDIR /src
COPY . .
RUN make install DESTDIR=/installed

FROM ${BASE}
# The languages that students get.
ARG PACKAGES="python3 python3-pandas python3-matplotlib python3-pytest nodejs default-jdk-headless g++"
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates ${PACKAGES} \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /installed/ /
# The server stays the container's root, so that each sandbox gets a user id of its own.
ENV SPARKLER_DATA=/var/lib/sparkler SPARKLER_LISTEN=0.0.0.0:8080
VOLUME /var/lib/sparkler
EXPOSE 8080
ENTRYPOINT ["sparkler"]
CMD ["serve"]
