// One rank's part of the heat equation on a rod.
#pragma once

// Advances this rank's `count` cells, in host memory, by `steps` steps. `left` and `right` are the
// ranks that hold the cells on either side, or MPI_PROC_NULL at an end of the rod.
void diffuse(double *cells, int count, int steps, double r, int left, int right);
