// Given plain pointers, Thrust sorts on the host.
#include <cstring>
#include <vector>

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

int customer_totals(const int *customer, const int *amount, int n, int *who, int *total) {
    std::vector<int> k(customer, customer + n), v(amount, amount + n);
    thrust::sort_by_key(k.data(), k.data() + n, v.data());
    thrust::device_vector<int> keys(k.data(), k.data() + n), values(v.data(), v.data() + n);
    thrust::device_vector<int> d_who(n), d_total(n);
    auto ends = thrust::reduce_by_key(keys.begin(), keys.end(), values.begin(), d_who.begin(),
                                      d_total.begin());
    thrust::copy(d_who.begin(), ends.first, who);
    thrust::copy(d_total.begin(), ends.second, total);
    return ends.first - d_who.begin();
}
