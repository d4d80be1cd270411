/* The plain way to search the partridge puzzle: fill the first empty cell with each square that
   is left. Prints the number of packings of k squares of side k, for k in 1..n. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { LARGEST = 10 };

static int n;
static int side;
static int left[LARGEST + 1];
/* A bit for each cell that is filled. */
static uint64_t rows[LARGEST * (LARGEST + 1) / 2];

static void flip(int row, int size, uint64_t cells) {
    for (int below = 0; below < size; below++) rows[row + below] ^= cells;
}

static uint64_t packings(int row) {
    uint64_t full = (UINT64_C(1) << side) - 1;
    while (row < side && rows[row] == full) row++;
    if (row == side) return 1;
    int column = __builtin_ctzll(~rows[row]);
    uint64_t count = 0;
    for (int size = 1; size <= n && row + size <= side && column + size <= side; size++) {
        /* Squares are laid from the top, so one fits if its top row does. */
        uint64_t cells = ((UINT64_C(1) << size) - 1) << column;
        if (rows[row] & cells) break;
        if (left[size] == 0) continue;
        left[size]--;
        flip(row, size, cells);
        count += packings(row);
        flip(row, size, cells);
        left[size]++;
    }
    return count;
}

int main(int argc, char **argv) {
    n = argc == 2 ? atoi(argv[1]) : 0;
    if (n < 1 || n > LARGEST) {
        fprintf(stderr, "usage: partridge N, for N from 1 to %d\n", LARGEST);
        return 2;
    }
    side = n * (n + 1) / 2;
    for (int size = 1; size <= n; size++) left[size] = size;
    printf("%llu\n", (unsigned long long)packings(0));
    return 0;
}
