# Builds axpy for an AMD GPU.

CXX = hipcc
ARCH = gfx90a
CXXFLAGS = -O2 --offload-arch=$(ARCH) -Wall

OBJECTS = main.o axpy.o

axpy: $(OBJECTS)
	$(CXX) $(CXXFLAGS) $^ -o $@

%.o: %.cpp axpy.h
	$(CXX) $(CXXFLAGS) -c $< -o $@

.PHONY: clean
clean:
	rm -f axpy $(OBJECTS)
