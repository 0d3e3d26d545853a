// Adds up the sales of each customer, with rocThrust.
#include <cstring> // some versions of rocThrust need this first

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

// Sale i is amount[i], to customer[i]. Fills who and total, which have room for n, in rising order
// of customer. Returns the number of different customers. All pointers are the host's.
int customer_totals(const int *customer, const int *amount, int n, int *who, int *total) {
    return 0;
}
