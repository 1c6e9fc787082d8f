// Puzzle: n, then the cells by rows, 0 for a blank.
// Option "afc" halves the domain that has failed most for its size; otherwise the smallest.
#include "gecode_peer.hpp"

struct MagicSquare : Space {
  MagicSquare(const Numbers& puzzle, const Options& options) {
    const int n = puzzle[0], total = n * (n * n + 1) / 2;
    IntVarArgs cells(*this, n * n, 1, n * n);
    for (int i = 0; i < n * n; i++)
      if (puzzle[1 + i]) rel(*this, cells[i], IRT_EQ, puzzle[1 + i]);
    distinct(*this, cells);
    for (int i = 0; i < n; i++) {
      linear(*this, cells.slice(i * n, 1, n), IRT_EQ, total);
      linear(*this, cells.slice(i, n, n), IRT_EQ, total);
    }
    linear(*this, cells.slice(0, n + 1, n), IRT_EQ, total);
    linear(*this, cells.slice(n - 1, n - 1, n), IRT_EQ, total);
    const auto order = options.count("afc") ? INT_VAR_AFC_SIZE_MAX(0.99) : INT_VAR_SIZE_MIN();
    branch(*this, cells, order, INT_VAL_SPLIT_MIN());
  }
  MagicSquare(MagicSquare& other) : Space(other) {}
  Space* copy() override { return new MagicSquare(*this); }
};

int main(int argc, char** argv) { return race<MagicSquare>(argc, argv); }
