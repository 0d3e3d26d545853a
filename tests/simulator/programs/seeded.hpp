// What the programs that are made from a seed share.
#pragma once

#include <random>
#include <vector>

static std::mt19937 chance;

template <class T> static T one_of(std::initializer_list<T> values) {
    return values.begin()[chance() % values.size()];
}

// For a list that mixes numbers and enumerators.
static int one_of(std::initializer_list<int> values) {
    return one_of<int>(values);
}

// It goes on from an earlier digest, if it is given one.
template <class T> static unsigned digest_of(const std::vector<T> &values, unsigned digest = 0) {
    for (T value : values)
        digest = digest * 31 + value;
    return digest;
}
