# make fuzz: see docs/testing.md. The usual build links the same harnesses to replay.c, for `make test`.

FUZZ_BUILD := build/libfuzzer
# clang 14 takes a variable that is there for its g_autofree to be unused.
FUZZ_CFLAGS := -O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all -Wno-unused-variable \
	-fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow
FUZZ_SECONDS ?= 300

HARNESSES := $(patsubst tests/fuzz/fuzz_%.c,$(BUILD)/fuzz/%,$(wildcard tests/fuzz/fuzz_*.c))
DRIVER := $(BUILD)/obj/tests/fuzz/$(if $(LIBFUZZER),mutate,replay).o

.PHONY: fuzz fuzzers harnesses

fuzz:
	@scripts/packages install build test fuzz
	@$(MAKE) all $(BUILD)/fuzz/write_block fuzzers
	@PYTHONPATH=client/python:tests/socket DIORAMA_BUILD=$(BUILD) \
		$(PYTHON) tests/fuzz/run.py $(FUZZ_BUILD) $(FUZZ_SECONDS) $(FUZZ)

fuzzers:
	@$(MAKE) harnesses LIBFUZZER=1 BUILD=$(FUZZ_BUILD) CC=clang CXX=clang++ CFLAGS='$(FUZZ_CFLAGS)' LDFLAGS=-fsanitize=fuzzer

$(BUILD)/obj/tests/fuzz/mutate.o: override CFLAGS := -O2

harnesses: $(HARNESSES)
socket-tests: harnesses $(BUILD)/fuzz/write_block

# One archive, from which each program takes what it needs. It lacks draco.o, which none calls.
$(BUILD)/harness.a: $(addprefix $(BUILD)/obj/tests/fuzz/,bundle.o daemon.o exercise.o) \
	$(DAEMON_OBJECTS) $(call objects,server/import) $(BUILD)/obj/server/import/formats/dae/dom.o

HARNESS_LIBRARIES = $(IMPORT_LIBRARIES) $(call libraries,assimp libuv libmicrohttpd sqlite3 freetype2 raqm) -lwslay \
	-Wl,--wrap=pool_submit,--wrap=pool_each_worker,--wrap=pool_load,--wrap=pool_cached_bytes \
	-Wl,--wrap=pool_start_beside,--wrap=process_start,--wrap=process_send,--wrap=process_run

$(BUILD)/fuzz/%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(DRIVER) $(BUILD)/harness.a $(BUILD)/core.a
	@mkdir -p $(@D)
	$(LINK) $(HARNESS_LIBRARIES)
$(BUILD)/fuzz/recipe: $(BUILD)/obj/tests/fuzz/fuzz_recipe.o $(DRIVER) $(BUILD)/cli.a $(BUILD)/libdiorama.a
	@mkdir -p $(@D)
	$(LINK) $(call libraries)
$(BUILD)/fuzz/write_block: $(BUILD)/obj/tests/fuzz/write_block.o $(BUILD)/harness.a $(BUILD)/core.a
	@mkdir -p $(@D)
	$(LINK) $(HARNESS_LIBRARIES)
