//! The examples at the foot of each `--help`.

pub const COVERC: &str = "\
Examples:
  coverc example sudoku | coverc solve -      Solve a bundled spec
  coverc solve rota.cover -o rota.csv         Write the cheapest rota for a spreadsheet
  coverc count queens.cover -D n=12           Count, with a param replaced
  coverc check specs/ README.md               Judge every `expect`
  coverc explain rota.cover                   Say why there is no solution

Exit codes:
  0    A solution was printed, a count finished, or every check held
  1    No solution exists, or a check failed
  2    A spec, a data file or the command line is wrong
  3    A limit stopped the run before the answer was known
  130  Interrupted; the best so far is printed first";

pub const SOLVE: &str = "\
Examples:
  coverc solve sudoku.cover -D puzzle=@today.txt
  coverc solve sudoku.cover --each puzzle=puzzles.txt --format line
  coverc solve queens.cover -D n=6 --all
  coverc solve queens.cover --all --distinct
  coverc solve queens.cover -D n=30 --random --seed 7
  coverc solve covering-array.cover --least rows=1..200 --timeout 10
  coverc solve pentominoes.cover --limit 12 -o sheet.svg
  coverc solve killer.cover --blank -o puzzle.svg
  coverc solve tests.cover --timeout 10 --format json
  coverc solve scp41.txt --from scp";

pub const COUNT: &str = "\
Examples:
  coverc count queens.cover -D n=12
  coverc count queens.cover --each n=1..8
  coverc count pentominoes.cover --distinct
  coverc count sudoku.cover --each puzzle=puzzles.txt
  coverc count queens.cover -D n=19 --checkpoint queens.checkpoint
  coverc count tiling.dlx --memory 8G --stats";

pub const SAMPLE: &str = "\
Examples:
  coverc sample dominoes.cover --seed 7
  coverc sample queens.cover --limit 1000 --format line";

pub const POSSIBLE: &str = "\
Examples:
  coverc possible sudoku.cover -D puzzle=@draft.txt
  coverc possible queens.cover -D n=6 -o candidates.svg
  coverc possible rota.cover --goal any --format csv";

pub const CLUES: &str = "\
Examples:
  coverc clues sudoku.cover -D puzzle=@blank.txt --seed 7
  coverc clues sudoku.cover --each puzzle=grids.txt --format line
  coverc clues pentominoes.cover -o puzzle.svg";

pub const COMPILE: &str = "\
Examples:
  coverc compile rota.cover
  coverc compile rota.cover --to lp -o rota.lp
  coverc compile queens.cover -D n=14 --to dlx";

pub const EVAL: &str = "\
Examples:
  coverc eval queens.cover 'n * n' -D n=12
  coverc eval queens.cover 'len(queen[_, _])'
  coverc eval rota.cover 'staff' -D staff=@staff.csv --format json";

pub const FMT: &str = "\
Examples:
  coverc fmt
  coverc fmt rota.cover specs/
  coverc fmt --check .
  coverc fmt - < draft.cover";

pub const EXAMPLE: &str = "\
Examples:
  coverc example
  coverc example queens > queens.cover
  coverc example sudoku | coverc solve -";

pub const COMPLETIONS: &str = "\
Examples:
  coverc completions bash > ~/.local/share/bash-completion/completions/coverc
  coverc completions fish > ~/.config/fish/completions/coverc.fish";

pub const LSP: &str = "\
Examples:
  coverc lsp    What an editor runs; docs/editors.md has the lines for each";

pub const MAN: &str = "\
Examples:
  coverc man | man -l -
  coverc man > ~/.local/share/man/man1/coverc.1";

pub const CHECK: &str = "\
Examples:
  coverc check specs/ README.md
  coverc check rota.cover -D staff=@staff.csv --format github
  coverc check sudoku.cover --each puzzle=puzzles.txt
  coverc check . --deny-warnings --format junit -o report.xml";

pub const EXPLAIN: &str = "\
Examples:
  coverc explain rota.cover -D most_hours=7
  coverc explain sudoku.cover -D puzzle=@today.txt --timeout 60";

pub const MERGE: &str = "\
Examples:
  coverc count queens.cover -D n=18 --shard 1/2 -o part-1.json
  coverc count queens.cover -D n=18 --shard 2/2 -o part-2.json
  coverc merge part-*.json";
