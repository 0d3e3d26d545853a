// The kernels of kernels.cpp, in OpenCL.

kernel void scale(global const float *x, global float *y, int n) {
    int i = get_global_id(0);
    if (i < n)
        y[i] = 2 * x[i];
}

kernel void sum(global const float *x, global float *y, int n) {
    local float s[256];
    int t = get_local_id(0), i = get_global_id(0);
    s[t] = i < n ? x[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 128; step > 0; step /= 2) {
        if (t < step)
            s[t] += s[t + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0)
        y[get_group_id(0)] = s[0];
}

kernel void product(global const float *x, global float *y, int n) {
    local float a[16][16], b[16][16];
    int tx = get_local_id(0), ty = get_local_id(1);
    int row = get_global_id(1), column = get_global_id(0);
    float total = 0;
    for (int first = 0; first < n; first += 16) {
        a[ty][tx] = x[row * n + first + tx];
        b[ty][tx] = x[(n + first + ty) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            total += a[ty][k] * b[k][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    y[row * n + column] = total;
}
