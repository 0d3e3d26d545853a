# Tests and lint. tests/README.md says how tests are found and how they report.

UNIT_SOURCES := $(wildcard tests/unit/*_test.c)
UNIT_SUPPORT := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/lib/*.c))
TEST_PROGRAMS += $(UNIT_SOURCES:%.c=$(BUILD)/%)
.SECONDARY:

$(BUILD)/tests/unit/%: $(BUILD)/obj/tests/unit/%.o $(UNIT_SUPPORT) $(TUTOR_LIBRARY) $(GRADER_LIBRARY)
	@mkdir -p $(@D)
	$(QUIET)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(PROGRAM_LIBS) $(call package_libs,cmocka) -o $@

# Programs that tests and benchmarks use.
TEST_TOOLS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/tools/*.c))

$(BUILD)/tests/tools/%: $(BUILD)/obj/tests/tools/%.o $(TUTOR_LIBRARY) $(GRADER_LIBRARY)
	@mkdir -p $(@D)
	$(QUIET)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(PROGRAM_LIBS) -o $@

test-programs: $(PRODUCTS) $(TEST_PROGRAMS) $(TEST_TOOLS)
	@:

.PHONY: test-heavy
test:
	@scripts/packages.sh build test
	@$(MAKE) $(PARALLEL) test-programs
	@BUILD=$(BUILD) tests/run.sh $(TEST_PROGRAMS) $(wildcard tests/e2e/*_test.sh)

# What test-full adds to test.
test-heavy:
	@scripts/packages.sh build test course full
	@$(MAKE) $(PARALLEL) test-programs
	@BUILD=$(BUILD) tests/run.sh $(wildcard tests/full/*_test.sh)

test-full: test
	@$(MAKE) --no-print-directory test-heavy

# The project on other Debian releases. tests/README.md describes SUITES, STEPS, ONLY and ROOTS.
.PHONY: test-toolchains
test-toolchains:
	@scripts/packages.sh toolchains
	@BUILD=$(BUILD) tests/toolchains/run.sh

# It needs root, as test-toolchains does.
.PHONY: test-gradescope
test-gradescope: all
	@scripts/packages.sh test toolchains
	@BUILD=$(BUILD) tests/run.sh tests/toolchains/gradescope_test.sh

# TESTS narrows it to some test programs.
.PHONY: test-sanitized
test-sanitized:
	@scripts/packages.sh build test
	@scripts/sanitized.sh $(BUILD)/sanitized $(TESTS)

# FILES narrows lint and format to some files.
lint:
	@scripts/packages.sh build test lint
	@scripts/lint.sh check $(FILES)

format:
	@scripts/packages.sh lint
	@scripts/lint.sh format $(FILES)

.PHONY: print-cflags
print-cflags:
	$(info $(PROGRAM_CFLAGS) $(SIMULATOR_CFLAGS) $(WARNINGS))
	@:

.PHONY: print-libs
print-libs:
	$(info $(if $(PACKAGES),$(call package_libs,$(PACKAGES))))
	@:

# scripts/fuzz.sh asks for these, with its own compiler and flags.
$(BUILD)/tests/fuzz/%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/obj/tests/fuzz/input.o $(TUTOR_LIBRARY) $(GRADER_LIBRARY)
	@mkdir -p $(@D)
	$(QUIET)$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(PROGRAM_LIBS) -o $@

# FUZZ_SECONDS is for each target, and FUZZ narrows them by name.
FUZZ_SECONDS ?= 30
.PHONY: fuzz
fuzz:
	@scripts/packages.sh build fuzz
	@BUILD=$(BUILD) scripts/fuzz.sh $(FUZZ_SECONDS) $(FUZZ)

# BENCH narrows it to some parts; docs/performance.md has the figures.
.PHONY: bench
bench:
	@scripts/packages.sh build test bench
	@$(MAKE) $(PARALLEL) test-programs
	@BUILD=$(BUILD) tests/bench/speed_bench.sh $(BENCH)
