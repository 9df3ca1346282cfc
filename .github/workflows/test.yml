name: Test

on:
  push:
    branches: [main]
  pull_request:
  # These two run the slow tests too.
  schedule:
    - cron: "17 3 * * 0"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: ${{ contains(fromJSON('["schedule", "workflow_dispatch"]'), github.event_name) && 360 || 60 }}
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade test builds the last release.
          fetch-depth: 0
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
          cache: maven
      # The tests install missing database servers from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
      # The cluster test needs a network namespace, which Ubuntu keeps from ordinary users.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run ${{ contains(fromJSON('["schedule", "workflow_dispatch"]'), github.event_name) && '--all' || '' }}
