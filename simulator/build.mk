# The simulator: libamdhip64.so.N for each ROCm generation, the device as a library for each kind of
# CPU, and the program that runs the device in a process of its own.

SIMULATOR_PACKAGES := jansson libelf libdw msgpack libzstd zlib
SIMULATOR_CFLAGS = $(LANGUAGE) $(call package_cflags,$(SIMULATOR_PACKAGES) capstone)
SIMULATOR_LIBS = -Wl,--as-needed $(call package_libs,$(SIMULATOR_PACKAGES)) -lm -lrt -ldl -pthread
# Fused multiply-adds happen only where an instruction asks for one, on every kind of CPU.
SIMULATOR_CODE := -fPIC -fno-semantic-interposition -fvisibility=hidden -ffp-contract=off -fno-math-errno -fno-trapping-math \
	-fno-strict-aliasing -fno-plt
SIMULATOR_FOLDER := $(BUILD)/lib/hiptutor/sim
HIP_GENERATIONS := 5 6 7
# Naming only this machine's kind makes a developer's build quicker.
CPU_LEVELS ?= x86-64 x86-64-v3 x86-64-v4
# One that this machine can run, and any that was built before, which must not go stale.
LEVELS_IN_USE = $(sort $(shell grep -w avx2 /proc/cpuinfo | grep -w fma | grep -qw bmi2 && echo x86-64-v3 || echo x86-64) \
	$(patsubst $(SIMULATOR_FOLDER)/device-%.so,%,$(wildcard $(SIMULATOR_FOLDER)/device-*.so)))
FIRST_LEVEL := $(firstword $(CPU_LEVELS))
# Spelled out, since -march knows these levels only from gcc 11.
LEVEL_FLAGS_x86-64 := -march=x86-64
LEVEL_FLAGS_x86-64-v3 := $(LEVEL_FLAGS_x86-64) -mcx16 -msahf -mpopcnt -mavx2 -mbmi -mbmi2 -mf16c -mfma -mlzcnt -mmovbe
LEVEL_FLAGS_x86-64-v4 := $(LEVEL_FLAGS_x86-64-v3) -mavx512f -mavx512bw -mavx512cd -mavx512dq -mavx512vl

# Files whose loops run over lanes are compiled once for each kind of CPU.
LANE_SOURCES := $(wildcard simulator/isa/vector_*.c \
	$(patsubst %,simulator/device/%.c,access access_quick atomic banks block bounds builtin execute float_result global_memory \
		global_atomic global_quick global_unwritten idiom novelty pattern region row_cells runs same_stores scalar_load scratch shared_memory shortcut shuffle superblock_run \
		swap_loop touch_map touch_owners undefined undo written) \
	$(patsubst %,simulator/check/%.c,counts not_a_number race race_log race_owners race_shadow) simulator/timing/listener.c)
# GCC clears small structures with `rep stos`, which takes longer to start than a wavefront does.
LANE_TUNING := $(shell $(CC) -mstringop-strategy=libcall -E -x c /dev/null >/dev/null 2>&1 && \
	echo -mstringop-strategy=libcall)
# The inner loop, the accesses and the race checker are in different files, and gain by being inlined.
LANE_LINKING := $(if $(LANE_TUNING),$(shell $(CC) -flto=auto -S -x c /dev/null -o - >/dev/null 2>&1 && \
	echo -flto=auto))
# A few compared cases cost less than an indirect jump.
LANE_CFLAGS ?= -O3 -g1 -fno-jump-tables $(LANE_TUNING) $(LANE_LINKING)
common_objects = $(patsubst %.c,$(BUILD)/sim/common/%.o,$(1))
SHARED_OBJECTS := $(call common_objects,$(call sources_in,$(addprefix simulator/,loader protocol support)))
RUNTIME_OBJECTS := $(call common_objects,$(filter-out %/generation.c,$(call sources_in,simulator/runtime)))
DEVICE_OBJECTS := $(filter-out $(SHARED_OBJECTS),$(call common_objects,\
	$(filter-out $(LANE_SOURCES) simulator/runtime/% simulator/hostcode/% simulator/server/main.c,\
	$(call sources_in,simulator))))
lane_objects = $(LANE_SOURCES:%.c=$(BUILD)/sim/$(1)/%.o)

define compile_simulator
	@mkdir -p $(@D)
	@echo "  CC    $< $(1)"
	$(QUIET)$(CC) $(SIMULATOR_CFLAGS) $(SIMULATOR_CODE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(1) \
		-MMD -MP -c $< -o $@
endef

$(BUILD)/sim/common/%.o: %.c
	$(call compile_simulator)

define link_simulator
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	$(QUIET)$(CC) $(CFLAGS) $(LDFLAGS) $(1) $(filter %.o,$^) $(SIMULATOR_LIBS) -o $@
endef

$(HIP_GENERATIONS:%=$(BUILD)/sim/generation%.o): $(BUILD)/sim/generation%.o: simulator/runtime/generation.c
	$(call compile_simulator,-DHIP_GENERATION=$*)

RUNTIME_LINK = -shared -Wl,-soname,$(@F),-z,nodelete,--version-script=simulator/runtime/exports.map
$(SIMULATOR_FOLDER)/libamdhip64.so.%: $(BUILD)/sim/generation%.o $(RUNTIME_OBJECTS) $(SHARED_OBJECTS) \
		simulator/runtime/exports.map
	$(call link_simulator,$(RUNTIME_LINK))

# It holds nothing, so a program that asks for hiprtc finds the functions of runtime/rtc.c.
$(SIMULATOR_FOLDER)/libhiprtc.so.%: $(SIMULATOR_FOLDER)/libamdhip64.so.%
	@echo "  LINK  $@"
	$(QUIET)$(CC) $(LDFLAGS) $(RUNTIME_LINK) -Wl,--no-as-needed $< -o $@

$(SIMULATOR_FOLDER)/device: $(call common_objects,simulator/server/main.c $(wildcard simulator/support/*library.c))
	$(call link_simulator)

# Only this part links Capstone.
HOSTCODE_USERS := $(SIMULATOR_FOLDER)/hostcode.so $(BUILD)/tests/simulator/return_value_test
$(HOSTCODE_USERS): $(call common_objects,$(call sources_in,simulator/hostcode))
$(HOSTCODE_USERS): SIMULATOR_LIBS += $(call package_libs,capstone)
$(SIMULATOR_FOLDER)/hostcode.so:
	$(call link_simulator,-shared)

define level_rules
$(BUILD)/sim/$(1)/%.o: %.c
	$$(call compile_simulator,$(LEVEL_FLAGS_$(1)) $(LANE_CFLAGS))

$(SIMULATOR_FOLDER)/device-$(1).so: $(DEVICE_OBJECTS) $(SHARED_OBJECTS) $(call lane_objects,$(1))
	$$(call link_simulator,-shared $(LANE_LINKING))
endef
$(foreach level,$(CPU_LEVELS),$(eval $(call level_rules,$(level))))

SIMULATOR_FILES := $(addprefix $(SIMULATOR_FOLDER)/,\
	$(HIP_GENERATIONS:%=libamdhip64.so.%) $(HIP_GENERATIONS:%=libhiprtc.so.%) \
	$(CPU_LEVELS:%=device-%.so) device hostcode.so)

.PHONY: simulator
simulator: $(SIMULATOR_FILES)

PRODUCTS += $(SIMULATOR_FILES)

# Tests of its parts link the portable build, less the runtime, which takes over malloc and signals.
$(BUILD)/sim/libparts.a: $(DEVICE_OBJECTS) $(SHARED_OBJECTS) $(call lane_objects,$(FIRST_LEVEL))
	@rm -f $@
	$(QUIET)$(AR) rcs $@ $^

$(BUILD)/tests/simulator/%: $(BUILD)/sim/common/tests/simulator/%.o $(BUILD)/sim/libparts.a
	@mkdir -p $(@D)
	$(QUIET)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(SIMULATOR_LIBS) $(call package_libs,cmocka) -o $@

TEST_PROGRAMS += $(patsubst %.c,$(BUILD)/%,$(wildcard tests/simulator/*_test.c))
