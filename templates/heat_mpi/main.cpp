// heat INPUT OUTPUT: reads n, steps, r and a rod of n cells, and writes the rod after those steps.
// By hand:
//   mpi="$(mpicxx --showme:compile) $(mpicxx --showme:link)"
//   hipcc --offload-arch=gfx90a main.cpp heat.cpp $mpi
//   mpirun -np 2 ./a.out input.txt output.txt
#include <cstdio>
#include <hip/hip_runtime.h>
#include <mpi.h>
#include <vector>

#include "heat.h"

static void require(bool condition) {
    if (!condition) {
        fprintf(stderr, "usage: heat INPUT OUTPUT, with at least one cell for each rank\n");
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
}

int main(int argc, char **argv) {
    int rank, ranks, devices = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (hipGetDeviceCount(&devices) == hipSuccess && devices > 1)
        hipSetDevice(rank % devices);

    int n, steps;
    double r;
    FILE *input = argc == 3 ? fopen(argv[1], "r") : nullptr;
    require(input && fscanf(input, "%d %d %lf", &n, &steps, &r) == 3 && n >= ranks);
    std::vector<double> rod(n);
    for (double &cell : rod)
        require(fscanf(input, "%lf", &cell) == 1);

    std::vector<int> firsts(ranks), counts(ranks);
    for (int k = 0; k < ranks; k++) {
        firsts[k] = int((long)n * k / ranks);
        counts[k] = int((long)n * (k + 1) / ranks) - firsts[k];
    }
    std::vector<double> mine(rod.begin() + firsts[rank], rod.begin() + firsts[rank] + counts[rank]);
    diffuse(mine.data(), counts[rank], steps, r, rank > 0 ? rank - 1 : MPI_PROC_NULL,
            rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL);
    MPI_Gatherv(mine.data(), counts[rank], MPI_DOUBLE, rod.data(), counts.data(), firsts.data(),
                MPI_DOUBLE, 0, MPI_COMM_WORLD);

    if (rank == 0) {
        FILE *output = fopen(argv[2], "w");
        require(output);
        for (double cell : rod)
            fprintf(output, "%.17g\n", cell);
        fclose(output);
    }
    MPI_Finalize();
}
