/* The one kernel that from_c.cu and from_python.py both launch, with 256 threads to a block. */
extern "C" __global__ void saxpy_kernel(float alpha, const float *x, float *y, unsigned long long n)
{
    const unsigned long long i = blockIdx.x * 256ULL + threadIdx.x;
    if (i < n)
        y[i] += alpha * x[i];
}
