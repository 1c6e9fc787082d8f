// What Futoshiki and Skyscrapers share. A puzzle opens with n and the cells by rows, 0 for a blank.
// Option "domain" asks for domain-consistent `distinct`; otherwise it only removes placed numbers.
#pragma once

#include "gecode_peer.hpp"

inline IntVarArgs latin_square(Space& home, const Numbers& puzzle, const Options& options) {
  const int n = puzzle[0];
  IntVarArgs cells(home, n * n, 1, n);
  for (int i = 0; i < n * n; i++)
    if (puzzle[1 + i]) rel(home, cells[i], IRT_EQ, puzzle[1 + i]);
  const IntPropLevel level = options.count("domain") ? IPL_DOM : IPL_VAL;
  for (int i = 0; i < n; i++) {
    distinct(home, cells.slice(i * n, 1, n), level);
    distinct(home, cells.slice(i, n, n), level);
  }
  return cells;
}
