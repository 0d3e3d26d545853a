/* hipBLAS's names for cuBLAS. */
#pragma once

#include <cublas_v2.h>
#include <hip/hip_runtime_api.h>

#define hipblasHandle_t cublasHandle_t
#define hipblasStatus_t cublasStatus_t
#define hipblasOperation_t cublasOperation_t
#define hipblasPointerMode_t cublasPointerMode_t
#define hipblasCreate cublasCreate
#define hipblasDestroy cublasDestroy
#define hipblasSetStream cublasSetStream
#define hipblasSetPointerMode cublasSetPointerMode
#define hipblasSetVector cublasSetVector
#define hipblasSetMatrix cublasSetMatrix
#define hipblasGetStream cublasGetStream
#define hipblasGetPointerMode cublasGetPointerMode
#define hipblasGetVector cublasGetVector
#define hipblasGetMatrix cublasGetMatrix
#define hipblasSaxpy cublasSaxpy
#define hipblasSscal cublasSscal
#define hipblasScopy cublasScopy
#define hipblasSswap cublasSswap
#define hipblasSdot cublasSdot
#define hipblasSnrm2 cublasSnrm2
#define hipblasSasum cublasSasum
#define hipblasSgemv cublasSgemv
#define hipblasSger cublasSger
#define hipblasSgemm cublasSgemm
#define hipblasSgeam cublasSgeam
#define hipblasSgemmStridedBatched cublasSgemmStridedBatched
#define hipblasDaxpy cublasDaxpy
#define hipblasDscal cublasDscal
#define hipblasDcopy cublasDcopy
#define hipblasDswap cublasDswap
#define hipblasDdot cublasDdot
#define hipblasDnrm2 cublasDnrm2
#define hipblasDasum cublasDasum
#define hipblasDgemv cublasDgemv
#define hipblasDger cublasDger
#define hipblasDgemm cublasDgemm
#define hipblasDgeam cublasDgeam
#define hipblasDgemmStridedBatched cublasDgemmStridedBatched
#define hipblasIsamax cublasIsamax
#define hipblasIsamin cublasIsamin
#define hipblasIdamax cublasIdamax
#define hipblasIdamin cublasIdamin
#define hipblasStatusToString cublasGetStatusName
#define HIPBLAS_OP_N CUBLAS_OP_N
#define HIPBLAS_OP_T CUBLAS_OP_T
#define HIPBLAS_OP_C CUBLAS_OP_C
#define HIPBLAS_POINTER_MODE_HOST CUBLAS_POINTER_MODE_HOST
#define HIPBLAS_POINTER_MODE_DEVICE CUBLAS_POINTER_MODE_DEVICE
#define HIPBLAS_STATUS_SUCCESS CUBLAS_STATUS_SUCCESS
#define HIPBLAS_STATUS_NOT_INITIALIZED CUBLAS_STATUS_NOT_INITIALIZED
#define HIPBLAS_STATUS_ALLOC_FAILED CUBLAS_STATUS_ALLOC_FAILED
#define HIPBLAS_STATUS_INVALID_VALUE CUBLAS_STATUS_INVALID_VALUE
#define HIPBLAS_STATUS_MAPPING_ERROR CUBLAS_STATUS_MAPPING_ERROR
#define HIPBLAS_STATUS_EXECUTION_FAILED CUBLAS_STATUS_EXECUTION_FAILED
#define HIPBLAS_STATUS_INTERNAL_ERROR CUBLAS_STATUS_INTERNAL_ERROR
#define HIPBLAS_STATUS_NOT_SUPPORTED CUBLAS_STATUS_NOT_SUPPORTED
