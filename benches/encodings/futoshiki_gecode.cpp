// Puzzle: the square, then the smaller and the larger cell of each sign, numbered by rows from 0.
#include "latin.hpp"

struct Futoshiki : Space {
  Futoshiki(const Numbers& puzzle, const Options& options) {
    const IntVarArgs cells = latin_square(*this, puzzle, options);
    for (size_t i = 1 + cells.size(); i < puzzle.size(); i += 2)
      rel(*this, cells[puzzle[i]], IRT_LE, cells[puzzle[i + 1]]);
    branch(*this, cells, INT_VAR_AFC_SIZE_MAX(0.99), INT_VAL_SPLIT_MIN());
  }
  Futoshiki(Futoshiki& other) : Space(other) {}
  Space* copy() override { return new Futoshiki(*this); }
};

int main(int argc, char** argv) { return race<Futoshiki>(argc, argv); }
