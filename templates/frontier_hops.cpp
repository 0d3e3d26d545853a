// Finds the fewest edges that lead from one vertex of a graph to each of the others.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

// All arrays are on the host. The edges of vertex v lead to target[start[v]] and so on, up to
// target[start[v + 1] - 1]. hops has n elements, and gets -1 where no path leads.
void frontier_hops(const int *start, const int *target, int n, int source, int *hops) {}
