cmake_minimum_required(VERSION 3.16)

# TODO 1: the language and the package are still NVIDIA's.
project(smooth LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

# TODO 2: so are the source's suffix, the architecture and the runtime.
add_library(filter STATIC filter/filter.cu)
set_target_properties(filter PROPERTIES CUDA_ARCHITECTURES 80)
target_link_libraries(filter PRIVATE CUDA::cudart)
target_include_directories(filter PUBLIC filter)

add_executable(smooth main.cpp)
target_link_libraries(smooth PRIVATE filter)
