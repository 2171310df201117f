name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    container:
      image: debian:bookworm
      # The other releases of Coq run in chroots, with mounts of their own.
      options: --privileged
    steps:
      - uses: actions/checkout@v7
      - run: .ci/run
