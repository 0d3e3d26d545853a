# Builds axpy. Try it with: make && hiptutor run ./axpy -- input.txt output.txt

# TODO 1: the compiler, the architecture and the flags are still NVIDIA's.
CXX = nvcc
ARCH = sm_80
CXXFLAGS = -O2 -arch=$(ARCH) -Xcompiler -Wall
LDLIBS = -lcudart

OBJECTS = main.o axpy.o

axpy: $(OBJECTS)
	$(CXX) $(CXXFLAGS) $^ $(LDLIBS) -o $@

# TODO 2: the sources have been renamed, and both of them include axpy.h.
%.o: %.cu
	$(CXX) $(CXXFLAGS) -c $< -o $@

.PHONY: clean
clean:
	rm -f axpy $(OBJECTS)
