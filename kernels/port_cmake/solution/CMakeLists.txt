cmake_minimum_required(VERSION 3.16)

project(smooth LANGUAGES CXX)
set(GPU_TARGETS gfx90a CACHE STRING "GPUs to compile for")
find_package(hip REQUIRED)

add_library(filter STATIC filter/filter.cpp)
target_link_libraries(filter PRIVATE hip::device)
target_include_directories(filter PUBLIC filter)

add_executable(smooth main.cpp)
target_link_libraries(smooth PRIVATE filter)
