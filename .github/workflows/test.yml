name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Let bubblewrap make the rig's namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: scripts/test
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: test-pictures
          path: target/test-pictures
