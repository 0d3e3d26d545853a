// Replaces each value with the mean of itself and its two neighbours, on the GPU.
#pragma once

#include <vector>

void smooth(std::vector<double> &values);
