// The installed header. Since ROCm 6 a program must be linked with -lhiprtc, while Debian's ROCm 5
// has no such file. So that one build command serves both, ROCm 6's functions are found by name
// when they are called.
#pragma once
#pragma GCC system_header
#include <hip/hip_version.h>
#include_next <hip/hiprtc.h>

#if HIP_VERSION_MAJOR >= 6
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>

inline void *hiptutor_find_rtc(const char *name) {
    if (void *loaded = dlsym(RTLD_DEFAULT, name))
        return loaded;
    void *library = dlopen("libhiprtc.so", RTLD_LAZY);
    void *function = library ? dlsym(library, name) : nullptr;
    if (!function) {
        fprintf(stderr, "%s was not found in libhiprtc.so\n", name);
        exit(1);
    }
    return function;
}

#define HIPTUTOR_RTC(name) reinterpret_cast<decltype(&name)>(hiptutor_find_rtc(#name))
#define hiprtcAddNameExpression HIPTUTOR_RTC(hiprtcAddNameExpression)
#define hiprtcCompileProgram HIPTUTOR_RTC(hiprtcCompileProgram)
#define hiprtcCreateProgram HIPTUTOR_RTC(hiprtcCreateProgram)
#define hiprtcDestroyProgram HIPTUTOR_RTC(hiprtcDestroyProgram)
#define hiprtcGetCode HIPTUTOR_RTC(hiprtcGetCode)
#define hiprtcGetCodeSize HIPTUTOR_RTC(hiprtcGetCodeSize)
#define hiprtcGetErrorString HIPTUTOR_RTC(hiprtcGetErrorString)
#define hiprtcGetLoweredName HIPTUTOR_RTC(hiprtcGetLoweredName)
#define hiprtcGetProgramLog HIPTUTOR_RTC(hiprtcGetProgramLog)
#define hiprtcGetProgramLogSize HIPTUTOR_RTC(hiprtcGetProgramLogSize)
#define hiprtcVersion HIPTUTOR_RTC(hiprtcVersion)
#endif
