# The entry points. Each top-level folder describes its own part in a build.mk.

VERSION := 0.2.0
BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 $(WERROR)
LANGUAGE := -std=c17 -D_GNU_SOURCE -I. -DHIPTUTOR_VERSION='"$(VERSION)"'
JOBS ?= $(shell nproc)
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS)) --no-print-directory

# once NAME,FUNCTION,ARGUMENT,ARGUMENT: calls the function at the first use, and not for every file.
once = $(if $(filter undefined,$(origin $(1))),$(eval $(1) := $$(call $(2),$(3),$(4))))$($(1))

# Expanded only in recipes, so that a machine without the packages can still install them.
package_cflags = $(patsubst -I%,-isystem %,$(call pkg_config,--cflags,$(call package_names,$(1))))
package_libs = $(call pkg_config,--libs,$(call package_names,$(1)))
# msgpack.pc was renamed in version 6.
package_names = $(if $(filter msgpack,$(1)),$(patsubst msgpack,$(MSGPACK),$(1)),$(1))
MSGPACK = $(call once,msgpack_name,ask_msgpack)
ask_msgpack = $(shell pkg-config --exists msgpack && echo msgpack || echo msgpack-c)
# When one name is unknown pkg-config prints no flags at all, and a shared library would still link.
pkg_config = $(call once,pkg_config.$(subst $() ,.,$(strip $(1) $(2))),ask_pkg_config,$(1),$(2))
ask_pkg_config = $(shell pkg-config --silence-errors $(1) $(2))$(if $(filter 0,$(.SHELLSTATUS)),,$(error \
	pkg-config cannot find $(strip $(foreach name,$(2),$(shell pkg-config --exists $(name) || echo $(name)))). \
	Install the development package, or add its folder to PKG_CONFIG_PATH))
sources_in = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
QUIET := $(if $(V),,@)

.PHONY: all products run test test-full test-programs lint format clean
.DELETE_ON_ERROR:
# Make's own rules would try to link a program in order to remake a .d file.
.SUFFIXES:

all:
	@scripts/packages.sh build
	@$(MAKE) $(PARALLEL) products

include simulator/build.mk
include grader/build.mk
include tutor/build.mk
include tests/build.mk
include scripts/install/install.mk

products: $(PRODUCTS)
	@:

# The quickest way to the first lesson: a device for this machine's kind of CPU alone, no debugging
# information, and less optimisation of the program, whose time goes to the compiler that it runs.
run:
	@$(MAKE) --no-print-directory all CPU_LEVELS="$(LEVELS_IN_USE)" \
		$(if $(filter file,$(origin CFLAGS)),CFLAGS=-O2 PROGRAM_TUNING=-O1)
	@$(BUILD)/bin/hiptutor

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
