# make: the programs.  make demo, test, install, deb: see README.md.  The rest: see CONTRIBUTING.md.
#   BUILD=DIR   where the outputs go       WERROR=1    warnings are errors
#   SANITIZE=1  ASan and UBSan, in a build folder of their own
#   OCCT=DIR    where Open CASCADE's headers are; without them, STEP and IGES are left out

VERSION := 0.1.0
SONAME := libdiorama.so.0
BUILD ?= $(if $(SANITIZE),build/sanitize,build)
PYTHON := /usr/bin/python3
# Many tests wait for a timer, so three processes suit even two cores.
PYTEST = DIORAMA_BUILD=$(BUILD) $(PYTHON) -m pytest --numprocesses 3 --dist loadfile
MAKEFLAGS += $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc)) --no-print-directory

LIBRARIES := glib-2.0 libcjson libuv nettle cglm epoxy libpng libjpeg libwebp stb libisal libseccomp libzip expat assimp \
	libmicrohttpd sqlite3 libsystemd chafa libgif libzstd freetype2 raqm libtiff-4 pugixml
CFLAGS ?= -O2 -ftree-vectorize -fvect-cost-model=dynamic -g
PROJECT_FLAGS = -std=c11 -D_GNU_SOURCE -DDIORAMA_VERSION='"$(VERSION)"' -I. -Iserver -Iclient/lib \
	-fPIC -fvisibility=hidden -fno-math-errno -fstack-protector-strong -pthread \
	-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wno-missing-field-initializers $(if $(WERROR),-Werror) \
	$(LIBRARY_FLAGS)
LIBRARY_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null))
ifdef SANITIZE
CFLAGS := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
endif

# Of the sources in these folders and beneath them.
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(sort $(shell find $(1) -name '*.c' ! -name main.c)))
libraries = $(shell pkg-config --libs glib-2.0 libcjson $(1)) -lm
LINK = @echo LINK $@; $(CC) $(CFLAGS) $(LDFLAGS) -pthread -Wl,--as-needed -o $@ $^

OCCT ?= /usr/include/opencascade
CAD_IMPORTER := $(BUILD)/diorama-import-cad
PROGRAMS := $(addprefix $(BUILD)/,dioramad diorama diorama-view diorama-import diorama-render) \
	$(patsubst server/import/programs/%,$(BUILD)/diorama-import-%,$(wildcard server/import/programs/*))
ifeq ($(wildcard $(OCCT)/STEPCAFControl_Reader.hxx),)
PROGRAMS := $(filter-out $(CAD_IMPORTER),$(PROGRAMS))
endif
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))

.PHONY: all demo test unit-tests socket-tests zink-tests narrow-tests soak bench race lint format docs clean have-packages
.SECONDARY:
.DELETE_ON_ERROR:

all: $(PROGRAMS) $(BUILD)/libdiorama.so $(BUILD)/man

# Programs take what they need from archives, so each links only the libraries that it uses.
$(BUILD)/core.a: $(call objects,protocol server/base server/model server/scene server/frame server/thumbnail)
$(BUILD)/import.a: $(call objects,server/import) \
	$(patsubst %.cc,$(BUILD)/obj/%.o,$(shell find server/import/formats -name '*.cc'))
$(BUILD)/render.a: $(call objects,server/render picture)
$(BUILD)/libdiorama.a: $(call objects,client/lib protocol)
$(BUILD)/cli.a: $(call objects,client/cli picture)
$(BUILD)/%.a:
	@rm -f $@
	@$(AR) rcs $@ $^

IMPORT_LIBRARIES = $(call libraries,nettle libpng libisal libjpeg libwebp stb libseccomp libzip expat libzstd libtiff-4 pugixml) \
	-lmeshoptimizer -ldraco -lstdc++
RENDER_LIBRARIES = $(call libraries,epoxy libisal libjpeg libwebp libseccomp)

DAEMON_OBJECTS := $(BUILD)/obj/server/options.o $(call objects,server/net server/methods server/stream server/scene_json \
	server/rpc server/pool server/store) $(BUILD)/obj/picture/sheet.o

$(BUILD)/dioramad: $(BUILD)/obj/server/main.o $(BUILD)/obj/server/memory_monitor.o $(DAEMON_OBJECTS) $(BUILD)/core.a
	$(LINK) $(call libraries,libuv nettle libmicrohttpd sqlite3 libsystemd) -lwslay
$(BUILD)/diorama-import: $(BUILD)/obj/server/import/main.o $(BUILD)/import.a $(BUILD)/core.a
	$(LINK) $(IMPORT_LIBRARIES)
$(BUILD)/diorama-import-%: $(BUILD)/obj/server/import/programs/%/main.o $(BUILD)/import.a $(BUILD)/core.a
	$(LINK) $(IMPORT_LIBRARIES)
$(BUILD)/diorama-import-full: IMPORT_LIBRARIES += $(call libraries,assimp)
$(BUILD)/diorama-import-text: IMPORT_LIBRARIES += $(call libraries,freetype2 raqm)
$(CAD_IMPORTER): $(BUILD)/obj/server/import/programs/cad/occt.o
# Open CASCADE 7.8 merged and renamed the libraries of STEP and IGES.
OCCT_FORMATS = $(if $(shell grep -E 'OCC_VERSION_COMPLETE +"7\.[67]\.' $(OCCT)/Standard_Version.hxx), \
	XDESTEP XDEIGES STEP STEPBase IGES,DESTEP DEIGES)
$(CAD_IMPORTER): IMPORT_LIBRARIES += $(addprefix -lTK,$(OCCT_FORMATS) XSBase XCAF LCAF Mesh TopAlgo BRep GeomBase G3d Math ernel)
$(BUILD)/obj/server/import/programs/cad/occt.o: LIBRARY_FLAGS += -isystem $(OCCT) -DOCC_CONVERT_SIGNALS
$(BUILD)/diorama-render: $(BUILD)/obj/server/render/main.o $(BUILD)/render.a $(BUILD)/core.a
	$(LINK) $(RENDER_LIBRARIES)
$(BUILD)/diorama: $(BUILD)/obj/client/cli/main.o $(call objects,client/cli picture) $(BUILD)/libdiorama.a
	$(LINK) $(call libraries,libpng libjpeg libwebp libgif)
$(BUILD)/diorama-view: $(BUILD)/obj/client/view/main.o $(call objects,client/view) $(BUILD)/cli.a $(BUILD)/libdiorama.a
	$(LINK) $(call libraries,chafa libpng)
$(BUILD)/$(SONAME): $(call objects,client/lib protocol)
	$(LINK) -shared -Wl,-z,defs,-soname,$(SONAME) $(call libraries)
$(BUILD)/libdiorama.so: $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $@
$(BUILD)/tests/test_queue: $(BUILD)/obj/server/pool/queue.o
$(BUILD)/tests/test_process: $(addprefix $(BUILD)/obj/,tests/unit/test_process.o server/pool/process.o \
		server/pool/rendering.o server/pool/warm_up.o) $(BUILD)/core.a | $(BUILD)/diorama-render
	@mkdir -p $(@D)
	$(LINK) $(call libraries,nettle cmocka)
$(BUILD)/tests/test_render_%: $(BUILD)/obj/tests/unit/test_render_%.o $(BUILD)/render.a $(BUILD)/core.a
	@mkdir -p $(@D)
	$(LINK) $(RENDER_LIBRARIES) $(call libraries,cmocka)
$(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/import.a $(BUILD)/core.a
	@mkdir -p $(@D)
	$(LINK) $(IMPORT_LIBRARIES) $(call libraries,cmocka)

$(BUILD)/obj/%.o: %.c Makefile | have-packages
	@mkdir -p $(@D)
	@$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<
# UBSan checks a vptr through a pipe, which the sandbox refuses.
$(BUILD)/obj/%.o: %.cc Makefile | have-packages
	@mkdir -p $(@D)
	@$(CXX) -std=c++17 -Iserver -Wall -Wextra $(if $(WERROR),-Werror) $(LIBRARY_FLAGS) $(CFLAGS) -fno-sanitize=vptr -MMD -MP -c -o $@ $<
# The culling's margins allow for either way of rounding, so it may use fused multiply-adds.
$(BUILD)/obj/server/render/culling/%.o: PROJECT_FLAGS += -ffp-contract=fast
$(BUILD)/obj/server/render/gl/shader_sources.o: $(wildcard shaders/*)
$(BUILD)/obj/server/scene_json/named_styles.o: $(wildcard server/styles/*)
$(BUILD)/obj/server/net/http/page.o: $(wildcard client/web/*)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

have-packages:
	@scripts/packages check build

# These start make again, since pkg-config's answers change once the packages are there.
demo:
	@scripts/packages install build
	@$(MAKE) all
	@examples/demo.sh $(BUILD)

test:
	@scripts/packages install build cad test
	@$(MAKE) unit-tests
	@$(MAKE) socket-tests

unit-tests: $(UNIT_TESTS)
	@set -e; for test in $^; do $$test; done

socket-tests: all
	$(PYTEST) tests/socket

# The tests that look at pictures, on a second driver: Mesa's zink, over its Vulkan on the CPU. zink gets the
# device profile of a GPU. Its Vulkan layer complains on every start unless XDG_RUNTIME_DIR is set.
PICTURE_TESTS := animation backgrounds blending cameras cases composing culling detail distortion drivers effects \
	environments frames gltf gltf_extensions ground_shadow labels lights looks material_overrides objects occlusion \
	outline overlays passes repeatability samples section shaders splat_pixels streams styles text thumbnails tiles \
	transforms
zink-tests: export GALLIUM_DRIVER := zink
zink-tests: export MESA_LOADER_DRIVER_OVERRIDE := zink
zink-tests: export DIORAMAD_DEVICE := cpu
zink-tests: export XDG_RUNTIME_DIR ?= $(abspath $(BUILD))
zink-tests: all $(BUILD)/tests/test_render_passes
	@scripts/packages install test zink
	$(BUILD)/tests/test_render_passes
	$(PYTEST) $(PICTURE_TESTS:%=tests/socket/test_%.py)

# The same tests on llvmpipe with 128-bit vectors, which it uses on ARM and on processors without AVX.
narrow-tests: export LP_NATIVE_VECTOR_WIDTH := 128
narrow-tests: export DIORAMAD_DEVICE := cpu
narrow-tests: all $(BUILD)/tests/test_render_passes
	@scripts/packages install test
	$(BUILD)/tests/test_render_passes
	$(PYTEST) $(PICTURE_TESTS:%=tests/socket/test_%.py)

soak:
	@scripts/packages install build test
	@$(MAKE) all
	DIORAMA_BUILD=$(BUILD) PYTHONPATH=client/python:tests/socket $(PYTHON) tests/soak/soak.py $(SOAK)

$(BUILD)/bench/decode_image: $(BUILD)/obj/tests/bench/decode_image.o $(BUILD)/import.a $(BUILD)/core.a
	@mkdir -p $(@D)
	$(LINK) $(IMPORT_LIBRARIES)

bench: all $(BUILD)/bench/decode_image
	PYTHONPATH=client/python:tests/socket $(PYTHON) tests/bench/bench.py $(BUILD) $(PARTS)

race: all
	@scripts/packages install race
	DIORAMA_BUILD=$(BUILD) PYTHONPATH=client/python:tests/bench $(PYTHON) tests/race/race.py $(RACE)

include deploy/install.mk tests/fuzz/fuzz.mk

lint:
	@scripts/packages check build test lint
	@scripts/lint $(PROJECT_FLAGS)

format:
	@clang-format -i $(shell git ls-files -co --exclude-standard '*.[ch]' '*.cc')

docs: all
	$(PYTHON) scripts/python_methods.py $(BUILD)/dioramad client/python/diorama
	PYTHONPATH=client/python $(PYTHON) scripts/protocol_reference.py $(BUILD)/dioramad docs/protocol.md

clean:
	rm -rf build
