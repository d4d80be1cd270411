on: push
jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
      jobs: ${{ steps.solve.outputs.jobs }}
    steps:
      - uses: actions/checkout@v4
      # Another repository names the action as OWNER/coverc@REF. It leaves coverc on PATH.
      - uses: ./
        with:
          paths: examples/ci
      - id: solve
        shell: bash
        run: |
          jobs=$(coverc solve examples/ci/matrix.cover --format json | jq -c '[.solutions[0].options[].vars]')
          echo "jobs=$jobs" >> "$GITHUB_OUTPUT"
  test:
    needs: plan
    strategy:
      matrix:
        include: ${{ fromJSON(needs.plan.outputs.jobs) }}
    runs-on: ${{ matrix.os }}
    steps:
      - run: echo "Python ${{ matrix.python }} with ${{ matrix.db }}"
