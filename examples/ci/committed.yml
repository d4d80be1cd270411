on: push
jobs:
  test:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.12", db: postgres }
          - { os: ubuntu-latest, python: "3.13", db: sqlite }
          - { os: macos-latest, python: "3.12", db: sqlite }
          - { os: macos-latest, python: "3.13", db: postgres }
          - { os: windows-latest, python: "3.12", db: postgres }
          - { os: windows-latest, python: "3.13", db: sqlite }
    runs-on: ${{ matrix.os }}
    steps:
      - run: echo "Python ${{ matrix.python }} with ${{ matrix.db }}"
