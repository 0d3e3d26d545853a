# The hiptutor program. All but main() is a library, which the unit tests link too.

TUTOR_SOURCES := $(filter-out tutor/main.c,$(call sources_in,tutor))
TUTOR_LIBRARY := $(BUILD)/obj/libtutor.a

$(TUTOR_LIBRARY): $(TUTOR_SOURCES:%.c=$(BUILD)/obj/%.o)
	@mkdir -p $(@D)
	@rm -f $@
	$(QUIET)$(AR) rcs $@ $^

$(BUILD)/bin/hiptutor: $(BUILD)/obj/tutor/main.o $(TUTOR_LIBRARY) $(GRADER_LIBRARY)
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	$(QUIET)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(PROGRAM_LIBS) -o $@

PRODUCTS += $(BUILD)/bin/hiptutor

# What `course new` starts from.
$(SHARE)/starter:
	@mkdir -p $(@D)
	@ln -sfnr tutor/classroom/starter $@

# An autograder installs what it needs with this.
$(SHARE)/packages.sh:
	@mkdir -p $(@D)
	@ln -sfnr scripts/packages.sh $@

PRODUCTS += $(SHARE)/starter $(SHARE)/packages.sh
