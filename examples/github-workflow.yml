# Mutation analysis in four shards. Copy this to .github/workflows/ in your project, and set the
# repository variable ROCQ_MUTANTS_GIT to the address that you install rocq-mutants from.
name: Mutants

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  ROCQ_MUTANTS_CACHE: ${{ github.workspace }}/.mutants-cache

jobs:
  install:
    runs-on: ubuntu-24.04
    env:
      SOURCE: ${{ vars.ROCQ_MUTANTS_GIT }}
    steps:
      - id: source
        run: echo "commit=$(git ls-remote "$SOURCE" HEAD | cut -f 1)" >> "$GITHUB_OUTPUT"
      - id: cache
        uses: actions/cache@v6
        with:
          path: tool
          key: rocq-mutants-${{ steps.source.outputs.commit }}
      - if: steps.cache.outputs.cache-hit != 'true'
        # It takes Rust 1.100 or later, which the runner may not have.
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          cargo +stable install --locked --root tool --git "$SOURCE" --rev "$COMMIT" rocq-mutants
        env:
          COMMIT: ${{ steps.source.outputs.commit }}
      - uses: actions/upload-artifact@v7
        with:
          name: tool
          path: tool/bin/rocq-mutants

  analyse:
    needs: install
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          # A pull request is checked out as a merge, whose first parent is its base.
          fetch-depth: 2
      - name: Install Coq and the project's libraries
        run: sudo apt-get update && sudo apt-get install -y coq
      - uses: actions/download-artifact@v8
        with:
          name: tool
      - uses: actions/cache@v6
        with:
          path: .mutants-cache
          key: verdicts-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: verdicts-${{ matrix.shard }}-
      - name: Check this shard's mutants
        run: |
          chmod +x rocq-mutants
          ./rocq-mutants run --shard "$SHARD/$SHARDS" ${SINCE:+--since "$SINCE"} \
            --fail-under 0 --output "shard-$SHARD.json"
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
          SINCE: ${{ github.event_name == 'pull_request' && 'HEAD^' || '' }}
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.json

  report:
    needs: analyse
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Merge the shards
        run: |
          chmod +x rocq-mutants
          ./rocq-mutants merge shard-*.json --fail-under 0 --output mutants.html
          ./rocq-mutants merge shard-*.json --fail-under 0 --format markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        with:
          name: report
          path: mutants.html
      - name: Annotate the source, and judge the score
        run: ./rocq-mutants merge shard-*.json --fail-under 80 --format github
