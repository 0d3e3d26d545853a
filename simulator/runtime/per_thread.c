/* The _spt functions, which -fgpu-default-stream=per-thread puts in place of the plain ones. Each
 * marks the call and jumps to its plain form, leaving the arguments where they are. */
#include "simulator/runtime/call.h"

#define PER_THREAD(name)                                         \
    __asm__(".pushsection .text\n"                               \
            ".globl " #name "_spt\n"                             \
            ".type " #name "_spt, @function\n" #name "_spt:\n"   \
            "    movq call_thread_stream@gottpoff(%rip), %r11\n" \
            "    movb $1, %fs:(%r11)\n"                          \
            "    jmp " #name "@PLT\n"                            \
            ".popsection\n");

PER_THREAD(hipMemcpy)
PER_THREAD(hipMemcpyAsync)
PER_THREAD(hipMemcpyToSymbol)
PER_THREAD(hipMemcpyToSymbolAsync)
PER_THREAD(hipMemcpyFromSymbol)
PER_THREAD(hipMemcpyFromSymbolAsync)
PER_THREAD(hipMemcpy2D)
PER_THREAD(hipMemcpy2DAsync)
PER_THREAD(hipMemcpy3D)
PER_THREAD(hipMemcpy3DAsync)
PER_THREAD(hipMemset)
PER_THREAD(hipMemsetAsync)
PER_THREAD(hipMemset2D)
PER_THREAD(hipMemset2DAsync)
PER_THREAD(hipMemset3D)
PER_THREAD(hipMemset3DAsync)
PER_THREAD(hipStreamSynchronize)
PER_THREAD(hipStreamQuery)
PER_THREAD(hipStreamGetFlags)
PER_THREAD(hipStreamGetPriority)
PER_THREAD(hipStreamWaitEvent)
PER_THREAD(hipStreamAddCallback)
PER_THREAD(hipStreamBeginCapture)
PER_THREAD(hipStreamEndCapture)
PER_THREAD(hipStreamIsCapturing)
PER_THREAD(hipStreamGetCaptureInfo)
PER_THREAD(hipEventRecord)
PER_THREAD(hipLaunchKernel)
PER_THREAD(hipLaunchCooperativeKernel)
PER_THREAD(hipLaunchHostFunc)
PER_THREAD(hipGraphLaunch)
