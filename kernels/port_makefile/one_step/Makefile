# No object files: one command compiles and links.
.PHONY: all clean
all: axpy

axpy: $(wildcard *.cpp *.h)
	hipcc --offload-arch=gfx90a $(filter %.cpp,$^) -o $@

clean:
	$(RM) axpy
