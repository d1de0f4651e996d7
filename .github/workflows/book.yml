# Tests every change, and publishes the HTML book from the main branch.
# Publishing needs "GitHub Actions" as the source in the repository's settings for Pages.
name: Test and publish

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # The check of compatibility needs the released commit.
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - name: Test
        run: .ci/run
      - name: Write the book
        run: go run ./cmd/sumlab run --out book
      - uses: actions/upload-pages-artifact@v5
        with:
          path: book

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
