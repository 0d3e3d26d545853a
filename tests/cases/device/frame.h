// What the programs here share: named cases, chosen by argument, and device buffers.
#include <hip/hip_runtime.h>
#include <cstdio>
#include <cstring>
#include <vector>

struct Case { const char *name; bool (*run)(); };
static std::vector<Case> cases;
#define CASE(name) \
    static bool case_##name(); \
    static bool added_##name = (cases.push_back({#name, case_##name}), true); \
    static bool case_##name()

template <class T> struct Buffer {
    T *p;
    size_t n;
    explicit Buffer(size_t count) : n(count) { hipMalloc(&p, n * sizeof(T)); }
    template <class F> Buffer(size_t count, F value) : Buffer(count) {
        std::vector<T> host(n);
        for (size_t i = 0; i < n; i++) host[i] = value(i);
        hipMemcpy(p, host.data(), n * sizeof(T), hipMemcpyHostToDevice);
    }
    ~Buffer() { hipFree(p); }
    T operator[](size_t i) const {
        T value;
        hipMemcpy(&value, p + i, sizeof value, hipMemcpyDeviceToHost);
        return value;
    }
};
static int zero(size_t) { return 0; }
static int one(size_t) { return 1; }
static int counting(size_t i) { return (int)i; }

// With no argument, every case runs.
int main(int argc, char **argv) {
    int ran = 0, wrong = 0;
    for (const Case &c : cases) {
        if (argc > 1 && strcmp(argv[1], c.name) != 0) continue;
        ran++;
        if (!c.run()) wrong++, printf("wrong: %s\n", c.name);
    }
    puts(ran && !wrong ? "ok" : "not ok");
    return !ran || wrong;
}
