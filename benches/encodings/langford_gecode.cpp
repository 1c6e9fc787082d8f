// Puzzle: n. The places of the 2n copies, and the copy in each place, as inverse permutations.
#include "gecode_peer.hpp"

struct Langford : Space {
  Langford(const Numbers& puzzle, const Options&) {
    const int n = puzzle[0];
    IntVarArgs place(*this, 2 * n, 0, 2 * n - 1), copy(*this, 2 * n, 0, 2 * n - 1);
    for (int k = 0; k < n; k++)
      linear(*this, IntArgs({-1, 1}), IntVarArgs({place[k], place[n + k]}), IRT_EQ, k + 2, IPL_DOM);
    channel(*this, place, copy, IPL_VAL);
    branch(*this, place + copy, INT_VAR_SIZE_MIN(), INT_VAL_MAX());
  }
  Langford(Langford& other) : Space(other) {}
  Space* copy() override { return new Langford(*this); }
};

int main(int argc, char** argv) { return race<Langford>(argc, argv); }
