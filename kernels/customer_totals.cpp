// Adds up the sales of each customer, with rocThrust. It throws an exception if a call fails.
#include <cstring> // some versions of rocThrust need this first

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

int customer_totals(const int *customer, const int *amount, int n, int *who, int *total) {
    thrust::device_vector<int> keys(customer, customer + n), values(amount, amount + n);
    thrust::device_vector<int> d_who(n), d_total(n);

    thrust::sort_by_key(keys.begin(), keys.end(), values.begin());
    auto ends = thrust::reduce_by_key(keys.begin(), keys.end(), values.begin(), d_who.begin(),
                                      d_total.begin());

    thrust::copy(d_who.begin(), ends.first, who);
    thrust::copy(d_total.begin(), ends.second, total);
    return ends.first - d_who.begin();
}
