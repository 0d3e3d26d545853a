# Without the package: hipcc is the compiler, so it needs only to be told the architecture.
cmake_minimum_required(VERSION 3.16)
project(smooth CXX)
add_compile_options(--offload-arch=gfx90a)
add_link_options(--offload-arch=gfx90a)
include_directories(filter)
add_library(filter OBJECT filter/filter.cpp)
add_executable(smooth main.cpp $<TARGET_OBJECTS:filter>)
