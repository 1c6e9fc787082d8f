// Puzzle: the square, then for each clue its number and the n cells in its sight, nearest first.
#include "latin.hpp"

struct Skyscrapers : Space {
  Skyscrapers(const Numbers& puzzle, const Options& options) {
    const int n = puzzle[0];
    const IntVarArgs cells = latin_square(*this, puzzle, options);
    for (size_t at = 1 + n * n; at < puzzle.size(); at += 1 + n) {
      const int clue = puzzle[at];
      BoolVarArgs seen(*this, n - 1, 0, 1);
      IntVar tallest = cells[puzzle[at + 1]];
      for (int i = 0; i < n; i++) {
        const IntVar building = cells[puzzle[at + 1 + i]];
        rel(*this, building, IRT_LQ, n - clue + 1 + i);
        if (i == 0) continue;
        rel(*this, building, IRT_GR, tallest, seen[i - 1]);
        const IntVar next(*this, i + 1, n);
        max(*this, tallest, building, next, IPL_DOM);
        tallest = next;
      }
      linear(*this, seen, IRT_EQ, clue - 1);
    }
    branch(*this, cells, INT_VAR_AFC_SIZE_MAX(0.99), INT_VAL_MAX());
  }
  Skyscrapers(Skyscrapers& other) : Space(other) {}
  Space* copy() override { return new Skyscrapers(*this); }
};

int main(int argc, char** argv) { return race<Skyscrapers>(argc, argv); }
